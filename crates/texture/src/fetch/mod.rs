//! Texture objects, and the way from a fetch's arguments to the texels that it blends.

mod batch;

use std::ops::Range;

use warploom_ir::{Geometry, Level, Service};

use crate::axis::{Axis, ONE, OUTSIDE, Span, fixed};
use crate::blend::{Quad, Weights, blend, share};
use crate::bytes::{Access, Bytes};
use crate::format::Reading;
use crate::{AddressMode, Filter, Format, Image, Invalid, Sampling, Shape, cube, level};

/// A texture object.
#[derive(Clone, Debug)]
pub struct Texture {
    levels: Vec<Mip>,
    format: Format,
    shape: Shape,
    sampling: Sampling,
    /// By channel: what it stands for, and the border's texel.
    readings: [Reading; 4],
    border: [u32; 4],
}

#[derive(Clone, Debug)]
struct Mip {
    image: Image,
    addresses: Range<u64>,
    axes: [Axis; 3],
}

impl Mip {
    /// Of the texel that holds `place`.
    #[inline(always)]
    fn index(&self, place: Place, axis: usize) -> u32 {
        self.axes[axis].point(place.coordinates[axis], place.offsets[axis]).indices[0]
    }

    #[inline(always)]
    fn span(&self, place: Place, filter: Filter, axis: usize) -> Span {
        match filter {
            Filter::Point => Span::at(self.index(place, axis)),
            Filter::Linear => self.axes[axis].linear(place.coordinates[axis], place.offsets[axis]),
        }
    }
}

/// Where a fetch is aimed, on whichever level.
#[derive(Clone, Copy)]
struct Place {
    coordinates: [f32; 3],
    /// In texels of that level.
    offsets: [i8; 3],
    /// The layer or face, or `None` in a volume, where the last coordinate tells.
    slice: Option<u32>,
}

/// Four texels of one level by their addresses, or `None` beyond the border, in the order of a [`Quad`].
#[derive(Clone, Copy)]
struct Taps {
    bytes: Bytes,
    addresses: [Option<u64>; 4],
    weights: Weights,
}

impl Texture {
    /// `levels` starts with the largest, and has only one unless the texture is mipmapped.
    pub fn new(levels: Vec<Image>, mut sampling: Sampling) -> Result<Self, Invalid> {
        let &Image { format, shape, .. } = levels.first().ok_or(Invalid("a texture needs an image"))?;
        let is_cube = matches!(shape, Shape::Plain(Geometry::Cube | Geometry::LayeredCube));
        for Image { size, .. } in &levels {
            if (size.contains(&0) && shape != Shape::Buffer)
                || (is_cube && (size[0] != size[1] || size[2] % 6 != 0))
            {
                return Err(Invalid("no texture can have that size"));
            }
        }
        if !matches!(format.channels, 1 | 2 | 4) || levels.iter().any(|level| level.format != format) {
            return Err(Invalid("a texture has one format, with one, two or four channels"));
        }
        let readings = [0, 1, 2, 3].map(|index| Reading::new(format, index, &sampling));
        if readings[0] == Reading::Integer {
            (sampling.filter, sampling.mipmap_filter, sampling.max_anisotropy) =
                (Filter::Point, Filter::Point, 0);
        }
        sampling.normalised_coordinates |= is_cube;
        sampling.seamless_cubemap &= is_cube;
        if sampling.seamless_cubemap {
            sampling.address = [AddressMode::Clamp; 3];
        } else if shape == Shape::Plain(Geometry::Layered1) {
            sampling.address[1] = AddressMode::Clamp;
        }
        let mip = |image: Image| {
            let longest = image.size.into_iter().fold(0, u32::max);
            let axis = |axis: usize| {
                Axis::new(image.size[axis], longest, sampling.address[axis], sampling.normalised_coordinates)
            };
            Mip { image, addresses: image.addresses(), axes: [0, 1, 2].map(axis) }
        };
        let border = [0, 1, 2, 3].map(|index| readings[index].border(format.channel, sampling.border[index]));
        Ok(Self { levels: levels.into_iter().map(mip).collect(), format, shape, sampling, readings, border })
    }

    /// The device addresses that it can touch, a run for each level.
    pub fn addresses(&self) -> impl Iterator<Item = Range<u64>> {
        self.levels.iter().map(|level| level.addresses.clone())
    }

    /// The four channels, or `None` if the service is not a fetch.
    #[inline]
    pub(crate) fn fetch(&self, access: Access, service: Service, args: &[u64]) -> Option<[u32; 4]> {
        Some(match service {
            Service::Texture { geometry, float_coordinates, .. }
                if !self.suits(geometry, float_coordinates) =>
            {
                [0; 4]
            }
            Service::Texture { geometry, float_coordinates: false, .. } => {
                self.by_index(access, geometry, args)
            }
            Service::Texture { geometry, level, .. } => self.sample(access, geometry, level, args),
            Service::TextureGather { component, .. } if self.suits(Geometry::D2, true) => {
                self.gather(access, component.into(), args)
            }
            Service::TextureGather { .. } => [0; 4],
            _ => return None,
        })
    }

    /// A fetch of the wrong kind gives zeros. To the hardware a 1-D array is a 2-D one of one row.
    #[inline(always)]
    fn suits(&self, geometry: Geometry, float_coordinates: bool) -> bool {
        use Geometry::{D1, D2, Layered1, Layered2};
        match (self.shape, geometry) {
            (shape, D1) if !float_coordinates => shape == Shape::Buffer,
            (Shape::Plain(D1 | D2), D1 | D2) | (Shape::Plain(Layered1 | Layered2), Layered1 | Layered2) => {
                true
            }
            (shape, _) => shape == Shape::Plain(geometry),
        }
    }

    /// Whole-number coordinates are never filtered, and give zeros outside the image in every mode.
    #[inline(always)]
    fn by_index(&self, access: Access, geometry: Geometry, args: &[u64]) -> [u32; 4] {
        let (level, args) =
            (&self.levels[0], &args[..usize::from(geometry.is_layered()) + geometry.coordinates()]);
        let at = |index: usize| args.get(index).map_or(0, |&bits| bits as u32);
        let [x, y, z] = if geometry.is_layered() { [at(1), at(2), at(0)] } else { [at(0), at(1), at(2)] };
        let [width, height, depth] = level.image.size;
        if x >= width || y >= height || z >= depth {
            return [0; 4];
        }
        self.texel(access.to(&level.addresses), self.address(level, x, y, z))
    }

    #[inline(always)]
    fn sample(&self, access: Access, geometry: Geometry, level: Level, args: &[u64]) -> [u32; 4] {
        let (layer, args) = if geometry.is_layered() { (args[0] as u32, &args[1..]) } else { (0, args) };
        let count = geometry.coordinates();
        let vector = |index: usize| {
            let element =
                |axis| if axis < count { f32::from_bits(args[index * count + axis] as u32) } else { 0.0 };
            [element(0), element(1), element(2)]
        };
        let offsets = args.get(match level {
            Level::Base => count,
            Level::Explicit => count + 1,
            Level::Gradient => 3 * count,
        });
        let place = self.place(geometry, layer, vector(0), unpacked(offsets));
        match level {
            _ if self.levels.len() == 1 && level != Level::Gradient => {
                self.on_level(access, &self.levels[0], place)
            }
            Level::Base => self.between_levels(access, place, 0),
            Level::Explicit => {
                self.between_levels(access, place, self.biased(f32::from_bits(args[count] as u32)))
            }
            Level::Gradient => self.with_gradients(access, place, vector(0), [vector(1), vector(2)]),
        }
    }

    #[inline(always)]
    fn place(&self, geometry: Geometry, layer: u32, coordinates: [f32; 3], offsets: [i8; 3]) -> Place {
        let slices = self.levels[0].image.size[2];
        match geometry {
            Geometry::D3 => Place { coordinates, offsets, slice: None },
            Geometry::Cube | Geometry::LayeredCube => {
                let face = cube::face(coordinates);
                let [s, t] = cube::project(face, coordinates);
                Place { coordinates: [s, t, 0.0], offsets, slice: Some(layer.min(slices / 6 - 1) * 6 + face) }
            }
            _ => Place { coordinates, offsets, slice: Some(layer.min(slices - 1)) },
        }
    }

    /// A level in 256ths.
    fn biased(&self, level: f32) -> i64 {
        fixed(level, 8) + fixed(self.sampling.level_bias, 8)
    }

    fn with_gradients(
        &self,
        access: Access,
        place: Place,
        given: [f32; 3],
        gradients: [[f32; 3]; 2],
    ) -> [u32; 4] {
        let gradients = gradients.map(|gradient| match (self.shape, place.slice) {
            (Shape::Plain(Geometry::Cube | Geometry::LayeredCube), Some(slice)) => {
                let [s, t] =
                    cube::project(slice % 6, std::array::from_fn(|axis| given[axis] + gradient[axis]));
                [s - place.coordinates[0], t - place.coordinates[1], 0.0]
            }
            _ => gradient,
        });
        let scale = if self.sampling.normalised_coordinates { self.levels[0].image.size } else { [1; 3] };
        let in_texels =
            gradients.map(|gradient| std::array::from_fn(|axis| gradient[axis] * scale[axis] as f32));
        let footprint = level::footprint(in_texels, self.sampling.max_anisotropy);
        let (level, probes) = (self.biased(footprint.level), footprint.probes as f32);
        if footprint.probes == 1 {
            return self.between_levels(access, place, level);
        }
        let mut sums = [0.0; 4];
        for probe in 0..footprint.probes {
            let along = (probe as f32 + 0.5) / probes - 0.5;
            let coordinates = std::array::from_fn(|axis| {
                place.coordinates[axis] + along * gradients[footprint.longer][axis]
            });
            let texel = self.between_levels(access, Place { coordinates, ..place }, level);
            sums.iter_mut().zip(texel).for_each(|(sum, channel)| *sum += f64::from(f32::from_bits(channel)));
        }
        sums.map(|sum| ((sum / f64::from(probes)) as f32).to_bits())
    }

    /// `level` is in 256ths.
    fn between_levels(&self, access: Access, place: Place, level: i64) -> [u32; 4] {
        let level = level.min(fixed(self.sampling.max_level, 8)).max(fixed(self.sampling.min_level, 8));
        let level = level.clamp(0, (self.levels.len() as i64 - 1) << 8) as u32;
        let weight = level % ONE;
        if self.sampling.mipmap_filter == Filter::Point || weight == 0 {
            return self.on_level(access, &self.levels[((level + ONE / 2) / ONE) as usize], place);
        }
        let [near, far] = [(0, ONE - weight), (1, weight)].map(|(step, total)| {
            self.taps(access, &self.levels[(level / ONE) as usize + step], place, total)
        });
        match place.slice {
            Some(_) => self.filter([near[0], far[0]]),
            None => self.filter([near[0], near[1], far[0], far[1]]),
        }
    }

    #[inline(always)]
    fn on_level(&self, access: Access, level: &Mip, place: Place) -> [u32; 4] {
        if self.sampling.filter == Filter::Point {
            return self.nearest(access, level, place);
        }
        match place.slice {
            Some(_) => self.filter([self.taps(access, level, place, ONE)[0]]),
            None => self.filter(self.taps(access, level, place, ONE)),
        }
    }

    #[inline(always)]
    fn nearest(&self, access: Access, level: &Mip, place: Place) -> [u32; 4] {
        let (x, y) = (level.index(place, 0), level.index(place, 1));
        let address = self.address(
            level,
            x,
            y,
            if let Some(slice) = place.slice { slice } else { level.index(place, 2) },
        );
        self.texel(access.to(&level.addresses), address)
    }

    /// Divides `total` among the texels around `place`, by slice. Only a volume has a second one.
    #[inline(always)]
    fn taps(&self, access: Access, level: &Mip, place: Place, total: u32) -> [Taps; 2] {
        let bytes = access.to(&level.addresses);
        let filter = self.sampling.filter;
        let (x, y) = (level.span(place, filter, 0), level.span(place, filter, 1));
        match place.slice {
            Some(slice) if self.sampling.seamless_cubemap && self.sampling.filter == Filter::Linear => {
                [self.seamless_taps(bytes, level, place, slice, total); 2]
            }
            Some(slice) => [self.quad(bytes, level, [x, y], slice, total, true); 2],
            None => {
                let Span { indices, weight } = level.span(place, filter, 2);
                let front = share(total, ONE - weight);
                [
                    self.quad(bytes, level, [x, y], indices[0], front, true),
                    self.quad(bytes, level, [x, y], indices[1], total - front, weight != 0),
                ]
            }
        }
    }

    #[inline(always)]
    fn quad(&self, bytes: Bytes, level: &Mip, [x, y]: [Span; 2], z: u32, total: u32, reached: bool) -> Taps {
        let mut addresses = [None; 4];
        for (tap, address) in addresses.iter_mut().enumerate() {
            *address = self.address(level, x.indices[tap % 2], y.indices[tap / 2], z);
        }
        Taps { bytes, addresses, weights: Weights::new(total, x.weight, y.weight, reached) }
    }

    /// Goes over the face's edges. Only three texels meet at a corner, and they share the fourth's weight.
    fn seamless_taps(&self, bytes: Bytes, level: &Mip, place: Place, slice: u32, total: u32) -> Taps {
        let [x, y] = [0, 1].map(|axis| level.axes[axis].offset(place.coordinates[axis], 0));
        let size = level.image.size[0];
        let mut taps = Taps {
            bytes,
            addresses: [None; 4],
            weights: Weights::new(total, x as u32 % ONE, y as u32 % ONE, true),
        };
        for tap in 0..4 {
            let texel = [(x >> 8) + tap as i64 % 2, (y >> 8) + tap as i64 / 2];
            if texel.iter().any(|index| (0..size.into()).contains(index)) {
                let (face, [x, y]) = cube::fold(slice % 6, texel, size);
                taps.addresses[tap] = self.address(level, x, y, slice - slice % 6 + face);
            } else {
                taps.weights.give_away(tap);
            }
        }
        taps
    }

    /// One channel of the texels that a linear filter would blend, anticlockwise from the lower left.
    fn gather(&self, access: Access, component: usize, args: &[u64]) -> [u32; 4] {
        let (level, offsets) = (&self.levels[0], unpacked(args.get(2)));
        let [x, y] = [0, 1].map(|axis| {
            level.axes[axis].around(level.axes[axis].offset(f32::from_bits(args[axis] as u32), offsets[axis]))
        });
        [(0, 1), (1, 1), (1, 0), (0, 0)].map(|(column, row)| {
            let address = self.address(level, x.indices[column], y.indices[row], 0);
            self.texel(access.to(&level.addresses), address)[component % 4]
        })
    }

    #[inline(always)]
    fn address(&self, level: &Mip, x: u32, y: u32, z: u32) -> Option<u64> {
        let inside = x != OUTSIDE && y != OUTSIDE && z != OUTSIDE;
        if inside { Some(level.image.row(y, z) + u64::from(x) * self.format.bytes() as u64) } else { None }
    }

    #[inline(always)]
    fn channel(&self, bytes: Bytes, texel: Option<u64>, index: usize) -> u32 {
        let channel = self.format.channel;
        match texel {
            Some(texel) => channel.read(bytes, texel + (index * channel.bytes()) as u64),
            None => self.border[index],
        }
    }

    #[inline(always)]
    fn texel(&self, bytes: Bytes, address: Option<u64>) -> [u32; 4] {
        let mut results = [0; 4];
        for (index, result) in results.iter_mut().enumerate().take(self.format.channels.into()) {
            *result = self.readings[index].result(self.channel(bytes, address, index));
        }
        results
    }

    #[inline(always)]
    fn filter<const N: usize>(&self, taps: [Taps; N]) -> [u32; 4] {
        let mut results = [0; 4];
        for (index, result) in results.iter_mut().enumerate().take(self.format.channels.into()) {
            let mut quads = [Quad::default(); N];
            for (quad, taps) in quads.iter_mut().zip(&taps) {
                quad.weights = taps.weights;
                for (value, address) in quad.values.iter_mut().zip(taps.addresses) {
                    *value = self.channel(taps.bytes, address, index);
                }
            }
            *result = blend(self.readings[index], &quads);
        }
        results
    }
}

#[inline(always)]
fn unpacked(offsets: Option<&u64>) -> [i8; 3] {
    let packed = offsets.copied().unwrap_or(0);
    [packed as i8, (packed >> 8) as i8, (packed >> 16) as i8]
}
