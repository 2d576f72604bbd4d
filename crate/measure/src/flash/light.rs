//! From code values to the light that a screen gives. SDR white is 1, which BT.1702 takes as 200 cd/m².

use crate::frame::Transfer;

const WHITE_NITS: f64 = 200.0;

/// The level of SDR white. The brightest HDR level still fits in 16 bits.
const WHITE: f64 = 15_000.0;
/// A general flash's least change of level: a tenth of white, or 20 cd/m².
pub const FLASH_STEP: u16 = (0.1 * WHITE) as u16;
/// From 160 cd/m² up, the darker state of an SDR flash is too bright to count.
const BRIGHT: f64 = 0.8;
/// Above that, an HDR flash is a Michelson contrast of 1/17, which is this ratio.
const HDR_FLASH_RATIO: f64 = 1.125;

/// The fraction bits of the tables that are summed to a level.
const FINE_BITS: u32 = 8;
/// The low bits of a sum that the table of HDR levels ignores.
const COARSE_BITS: u32 = 14;

#[derive(Clone)]
pub struct Light {
    pub transfer: Transfer,
    linear: [f32; 256],
    /// Each primary's part of the luminance.
    parts: [[u32; 256]; 3],
    /// Levels for bright HDR light, spaced so that a flash is [`FLASH_STEP`] there too. Empty for SDR.
    bright_levels: Vec<u16>,
}

impl Light {
    pub fn new(transfer: Transfer) -> Self {
        let linear: [f64; 256] = std::array::from_fn(|code| linear(transfer, code as f64 / 255.0));
        let is_sdr = transfer == Transfer::Sdr;
        let weights = if is_sdr { [0.2126, 0.7152, 0.0722] } else { [0.2627, 0.6780, 0.0593] };
        let fine_white = WHITE * f64::from(1 << FINE_BITS);
        let parts = weights.map(|weight| linear.map(|light| (weight * light * fine_white).round() as u32));
        let steps = if is_sdr { 0 } else { ((linear[255] * fine_white) as u32 >> COARSE_BITS) + 2 };
        let bright_level = |step: u32| {
            let light = (f64::from(step << COARSE_BITS) / fine_white).max(BRIGHT);
            (BRIGHT * WHITE + f64::from(FLASH_STEP) * (light / BRIGHT).log(HDR_FLASH_RATIO)) as u16
        };
        let bright_levels = (0..steps).map(bright_level).collect();
        Self { transfer, linear: linear.map(|light| light as f32), parts, bright_levels }
    }

    /// The level that the darker state of a flash must be under.
    pub fn darker_below(&self) -> u16 {
        if self.transfer == Transfer::Sdr { (BRIGHT * WHITE) as u16 } else { u16::MAX }
    }

    pub fn levels(&self, [red, green, blue]: [&[u8]; 3], levels: &mut [u16]) {
        const FINE_BRIGHT: u32 = ((BRIGHT * WHITE) as u32) << FINE_BITS;
        let [reds, greens, blues] = &self.parts;
        let cells = red.iter().zip(green).zip(blue).map(|((red, green), blue)| {
            reds[usize::from(*red)].wrapping_add(greens[usize::from(*green)]).wrapping_add(blues[usize::from(*blue)])
        });
        let cells = levels.iter_mut().zip(cells);
        if self.bright_levels.is_empty() {
            return cells.for_each(|(level, sum)| *level = (sum >> FINE_BITS) as u16);
        }
        for (level, sum) in cells {
            let is_bright = sum > FINE_BRIGHT;
            *level =
                if is_bright { self.bright_levels[(sum >> COARSE_BITS) as usize] } else { (sum >> FINE_BITS) as u16 };
        }
    }

    /// Linear light in sRGB's primaries, which the definition of saturated red is written in.
    pub fn rgb(&self, codes: [u8; 3]) -> [f32; 3] {
        const FROM_BT2020: [[f32; 3]; 3] =
            [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]];
        let [red, green, blue] = codes.map(|code| self.linear[usize::from(code)]);
        match self.transfer {
            Transfer::Sdr => [red, green, blue],
            _ => FROM_BT2020.map(|row| (row[0] * red + row[1] * green + row[2] * blue).max(0.0)),
        }
    }
}

/// ITU-R BT.2100, tables 4 and 5. HLG is shown on a display of 1,000 cd/m².
fn linear(transfer: Transfer, signal: f64) -> f64 {
    match transfer {
        Transfer::Sdr => crate::colours::linear(signal),
        Transfer::Pq => {
            let root = signal.powf(1.0 / 78.84375);
            let share = ((root - 0.8359375).max(0.0) / (18.8515625 - 18.6875 * root)).powf(1.0 / 0.1593017578125);
            share * 10_000.0 / WHITE_NITS
        }
        Transfer::Hlg => {
            let upper = (((signal - 0.55991073) / 0.17883277).exp() + 0.28466892) / 12.0;
            let scene = if signal <= 0.5 { signal * signal / 3.0 } else { upper };
            scene.powf(1.2) * 1000.0 / WHITE_NITS
        }
    }
}
