//! The reference for each kernel. It also finishes the ends of rows that are too short for a vector.

/// Rounds little-endian 16-bit samples down to 8 bits.
pub fn narrow(from: &[u8], extra_bits: u32, to: &mut [u8]) {
    for (sample, out) in from.as_chunks().0.iter().zip(to) {
        *out = (u16::from_le_bytes(*sample).saturating_add(1 << (extra_bits - 1)) >> extra_bits).min(255) as u8;
    }
}

/// Copies one byte of every two.
pub fn pick_of_two(from: &[u8], lane: usize, to: &mut [u8]) {
    from.as_chunks::<2>().0.iter().zip(to).for_each(|(pair, out)| *out = pair[lane]);
}

/// Copies one byte of every four.
pub fn pick_of_four(from: &[u8], lane: usize, to: &mut [u8]) {
    from.as_chunks::<4>().0.iter().zip(to).for_each(|(pixel, out)| *out = pixel[lane]);
}

/// Sets `totals[x]` to `before` plus the sum of columns 0 to `x` of the first `rows` rows.
pub fn running_totals(data: &[u8], stride: usize, rows: usize, before: u32, totals: &mut [u32]) {
    totals.fill(0);
    for row in 0..rows {
        let samples = totals.iter_mut().zip(&data[row * stride..]);
        samples.for_each(|(total, sample)| *total = total.wrapping_add(u32::from(*sample)));
    }
    totals.iter_mut().fold(before, |sum, total| {
        *total = total.wrapping_add(sum);
        *total
    });
}
