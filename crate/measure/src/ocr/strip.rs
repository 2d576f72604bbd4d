//! A rectangle of the picture at any angle, and its pixels.

use vera_model::Region;

use crate::frame::Patch;

/// In the picture's pixels. Text runs along its length.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Strip {
    pub centre: (f64, f64),
    pub length: f64,
    pub thickness: f64,
    /// Radians clockwise from level.
    pub angle: f64,
}

impl Strip {
    pub fn level(left: f64, top: f64, length: f64, thickness: f64) -> Self {
        Self { centre: (left + length / 2.0, top + thickness / 2.0), length, thickness, angle: 0.0 }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { length: self.length + 2.0 * margin, thickness: self.thickness + 2.0 * margin, ..self }
    }

    /// The upright box around it, as far as that is on the picture.
    pub fn region(self, picture: &Patch) -> Region {
        let (sin, cos) = (self.angle.sin().abs(), self.angle.cos().abs());
        let (width, height) = (self.length * cos + self.thickness * sin, self.length * sin + self.thickness * cos);
        let (across, down) = (picture.width as f64, picture.height as f64);
        let (left, top) = (self.centre.0 - width / 2.0, self.centre.1 - height / 2.0);
        Region(left / across, top / down, width / across, height / down).overlap(Region::FRAME).unwrap_or_default()
    }

    /// Its pixels at `width` × `height`. The picture's edge stands in for what lies outside.
    pub fn cut(self, picture: &Patch, width: usize, height: usize) -> Patch {
        let taps = ((self.thickness / height as f64 + 0.6) as usize).clamp(1, 6);
        let (sin, cos) = (self.angle.sin() as f32, self.angle.cos() as f32);
        let offsets = |count: usize, size: f64| -> Vec<f32> {
            (0..count * taps).map(|tap| (((tap as f64 + 0.5) / (count * taps) as f64 - 0.5) * size) as f32).collect()
        };
        let (alongs, downs) = (offsets(width, self.length), offsets(height, self.thickness));
        let (x, y) = (self.centre.0 as f32 - 0.5, self.centre.1 as f32 - 0.5);
        if self.angle == 0.0 {
            let from =
                |middle: f32, offsets: Vec<f32>, size| offsets.iter().map(|it| Tap::at(middle + it, size)).collect();
            let (columns, rows): (Vec<Tap>, Vec<Tap>) =
                (from(x, alongs, picture.width), from(y, downs, picture.height));
            return Patch { width, height, pixels: level_pixels(picture, &columns, &rows, taps) };
        }
        let mut pixels = Vec::with_capacity(width * height);
        for downs in downs.chunks_exact(taps) {
            pixels.extend(alongs.chunks_exact(taps).map(|alongs| {
                let mut sum = [0.0; 3];
                for down in downs {
                    for along in alongs {
                        let colour = between(picture, x + along * cos - down * sin, y + along * sin + down * cos);
                        (0..3).for_each(|channel| sum[channel] += colour[channel]);
                    }
                }
                sum.map(|sum| (sum / (taps * taps) as f32 + 0.5) as u8)
            }));
        }
        Patch { width, height, pixels }
    }
}

/// A place along one axis: the two pixels that it lies between, and the second's share in it.
#[derive(Clone, Copy)]
struct Tap(usize, usize, f32);

impl Tap {
    fn at(place: f32, size: usize) -> Self {
        let place = place.clamp(0.0, (size - 1) as f32);
        Self(place as usize, (place as usize + 1).min(size - 1), place.fract())
    }
}

fn mix(a: [f32; 3], b: [f32; 3], share: f32) -> [f32; 3] {
    [0, 1, 2].map(|at| a[at] + (b[at] - a[at]) * share)
}

fn between(picture: &Patch, x: f32, y: f32) -> [f32; 3] {
    let (Tap(left, right, across), Tap(top, bottom, down)) = (Tap::at(x, picture.width), Tap::at(y, picture.height));
    let at = |x: usize, y: usize| picture.pixels[y * picture.width + x].map(f32::from);
    let row = |y: usize| mix(at(left, y), at(right, y), across);
    mix(row(top), row(bottom), down)
}

/// The same sums as [`between`] gives, down and then across, which takes a fraction of the time.
fn level_pixels(picture: &Patch, columns: &[Tap], rows: &[Tap], taps: usize) -> Vec<[u8; 3]> {
    let (first, last) = (columns[0].0, columns[columns.len() - 1].1);
    let row = |y: usize| picture.pixels[y * picture.width..][first..=last].as_flattened();
    let mut sums = vec![[0.0; 3]; last + 1 - first];
    let mut pixels = Vec::with_capacity(columns.len() * rows.len() / (taps * taps));
    for rows in rows.chunks_exact(taps) {
        sums.fill([0.0; 3]);
        for Tap(top, bottom, share) in rows {
            for ((sum, above), below) in sums.as_flattened_mut().iter_mut().zip(row(*top)).zip(row(*bottom)) {
                *sum += f32::from(*above) + (f32::from(*below) - f32::from(*above)) * share;
            }
        }
        pixels.extend(columns.chunks_exact(taps).map(|columns| {
            let colours =
                columns.iter().map(|Tap(left, right, share)| mix(sums[left - first], sums[right - first], *share));
            let sum = colours.fold([0.0; 3], |sum, colour| [0, 1, 2].map(|at| sum[at] + colour[at]));
            sum.map(|sum| (sum / (taps * taps) as f32 + 0.5) as u8)
        }));
    }
    pixels
}

/// Blue, green and red planes of `width` columns, each value from 0 to 1 less its mean and over its deviation.
pub fn planes(patch: &Patch, width: usize, means: [f32; 3], deviations: [f32; 3]) -> Vec<f32> {
    let mut values = vec![0.0; 3 * width * patch.height];
    for (plane, values) in values.chunks_exact_mut(width * patch.height).enumerate() {
        for (values, row) in values.chunks_exact_mut(width).zip(patch.pixels.chunks_exact(patch.width)) {
            for (value, pixel) in values.iter_mut().zip(row) {
                *value = (f32::from(pixel[2 - plane]) / 255.0 - means[plane]) / deviations[plane];
            }
        }
    }
    values
}
