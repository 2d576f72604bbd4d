//! The kernels in wasm SIMD. [`super::plain`] says what each does.

use core::arch::wasm32::*;

use super::{MAX_SUMMED_ROWS, plain};

#[inline(always)]
fn load(bytes: &[u8; 16]) -> v128 {
    // SAFETY: the reference covers a whole vector, and wasm loads need no alignment.
    unsafe { v128_load(bytes.as_ptr().cast()) }
}

#[inline(always)]
fn lanes<T: bytemuck::Pod>(vector: v128) -> T {
    // SAFETY: any vector is sixteen valid bytes.
    bytemuck::cast(unsafe { std::mem::transmute::<v128, [u8; 16]>(vector) })
}

/// Fills `to` sixteen bytes at a time, each from `N` vectors of `from`, and returns what is left of both.
#[inline(always)]
fn convert<'a, const N: usize>(
    from: &'a [u8],
    to: &'a mut [u8],
    kernel: impl Fn([v128; N]) -> v128,
) -> (&'a [u8], &'a mut [u8]) {
    let (whole, rest) = to.as_chunks_mut::<16>();
    for (vectors, out) in from.as_chunks::<16>().0.as_chunks::<N>().0.iter().zip(whole.iter_mut()) {
        *out = lanes(kernel(std::array::from_fn(|n| load(&vectors[n]))));
    }
    (&from[whole.len() * 16 * N..], rest)
}

pub fn narrow(from: &[u8], extra_bits: u32, to: &mut [u8]) {
    let round = |samples| u16x8_shr(u16x8_add_sat(samples, u16x8_splat(1 << (extra_bits - 1))), extra_bits);
    let (from, to) = convert(from, to, |[a, b]| u8x16_narrow_i16x8(round(a), round(b)));
    plain::narrow(from, extra_bits, to);
}

pub fn pick_of_two(from: &[u8], lane: usize, to: &mut [u8]) {
    let pick = |pairs| v128_and(u16x8_shr(pairs, 8 * lane as u32), u16x8_splat(0xff));
    let (from, to) = convert(from, to, |[a, b]| u8x16_narrow_i16x8(pick(a), pick(b)));
    plain::pick_of_two(from, lane, to);
}

pub fn pick_of_four(from: &[u8], lane: usize, to: &mut [u8]) {
    let pick = |pixels| v128_and(u32x4_shr(pixels, 8 * lane as u32), u32x4_splat(0xff));
    let pack = |a, b| u16x8_narrow_i32x4(pick(a), pick(b));
    let (from, to) = convert(from, to, |[a, b, c, d]| u8x16_narrow_i16x8(pack(a, b), pack(c, d)));
    plain::pick_of_four(from, lane, to);
}

pub fn running_totals(data: &[u8], stride: usize, rows: usize, before: u32, totals: &mut [u32]) {
    let last_row = rows.checked_sub(1).and_then(|last| last.checked_mul(stride)).and_then(|start| data.get(start..));
    assert!(rows <= MAX_SUMMED_ROWS && last_row.is_some_and(|row| row.len() >= totals.len()));
    let (strips, rest) = totals.as_chunks_mut::<32>();
    let (zero, mut carry) = (u32x4_splat(0), u32x4_splat(before));
    for (strip, out) in strips.iter_mut().enumerate() {
        let mut sums = [zero; 4];
        let mut at = data[strip * 32..].as_ptr();
        for _ in 0..rows {
            // SAFETY: the assertion shows that each of the rows holds `totals.len()` bytes, and so this strip.
            let halves = unsafe {
                [
                    u16x8_load_extend_u8x8(at),
                    u16x8_load_extend_u8x8(at.add(8)),
                    u16x8_load_extend_u8x8(at.add(16)),
                    u16x8_load_extend_u8x8(at.add(24)),
                ]
            };
            sums = std::array::from_fn(|n| u16x8_add(sums[n], halves[n]));
            at = at.wrapping_add(stride);
        }
        for (n, out) in out.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let four =
                if n % 2 == 0 { u32x4_extend_low_u16x8(sums[n / 2]) } else { u32x4_extend_high_u16x8(sums[n / 2]) };
            let pairs = u32x4_add(four, u64x2_shl(four, 32));
            let own = u32x4_add(pairs, u32x4_shuffle::<0, 0, 5, 5>(zero, pairs));
            *out = lanes(u32x4_add(own, carry));
            carry = u32x4_add(carry, u32x4_shuffle::<3, 3, 3, 3>(own, own));
        }
    }
    if !rest.is_empty() {
        plain::running_totals(&data[strips.len() * 32..], stride, rows, u32x4_extract_lane::<0>(carry), rest);
    }
}
