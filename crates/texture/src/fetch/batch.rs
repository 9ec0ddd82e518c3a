//! Many lanes' fetches from one texture. What they have in common is decided once, outside the loop over lanes.

use warploom_engine::{Column, Fetches};
use warploom_ir::{Geometry, Level, Service};

use super::{Place, Texture};
use crate::bytes::Access;
use crate::format::Reading;
use crate::{Channel, Filter};

type Texels = [Column; Fetches::CHANNELS];

impl Texture {
    /// `None` if the service is not a fetch.
    pub(crate) fn fetch_all(
        &self,
        access: Access,
        service: Service,
        args: &[Column],
        lanes: usize,
        texels: &mut Texels,
    ) -> Option<()> {
        let level = &self.levels[0];
        match (service, args) {
            (Service::Texture { geometry: Geometry::D1, float_coordinates: false, .. }, [x])
                if self.suits(Geometry::D1, false) =>
            {
                self.by_format(
                    lanes,
                    texels,
                    #[inline(always)]
                    |lane| self.by_index(access, Geometry::D1, &[x[lane].into()]),
                );
            }
            (
                Service::Texture {
                    geometry: Geometry::D2, float_coordinates: true, level: Level::Base, ..
                },
                [x, y],
            ) if self.suits(Geometry::D2, true) && self.levels.len() == 1 => {
                let place = |lane: usize| Place {
                    coordinates: [f32::from_bits(x[lane]), f32::from_bits(y[lane]), 0.0],
                    offsets: [0; 3],
                    slice: Some(0),
                };
                let [mut columns, mut rows] = [[0; Fetches::LANES]; 2];
                match self.sampling.filter {
                    Filter::Point
                        if level.axes[0].points_inside(&x[..lanes], &mut columns)
                            && level.axes[1].points_inside(&y[..lanes], &mut rows) =>
                    {
                        let bytes = access.to(&level.addresses);
                        self.by_format(
                            lanes,
                            texels,
                            #[inline(always)]
                            |lane| self.texel(bytes, self.address(level, columns[lane], rows[lane], 0)),
                        )
                    }
                    Filter::Point => self.by_format(
                        lanes,
                        texels,
                        #[inline(always)]
                        |lane| self.nearest(access, level, place(lane)),
                    ),
                    Filter::Linear => self.by_format(
                        lanes,
                        texels,
                        #[inline(always)]
                        |lane| self.on_level(access, level, place(lane)),
                    ),
                }
            }
            _ if service.is_fetch() => each(lanes, texels, |lane| {
                let mut words = [0; Fetches::MOST_ARGS];
                words.iter_mut().zip(args).for_each(|(word, column)| *word = column[lane].into());
                self.fetch(access, service, &words[..args.len()]).unwrap_or_default()
            }),
            _ => return None,
        }
        Some(())
    }

    /// The arms look alike, but each is compiled for its own format.
    #[inline(always)]
    fn by_format(&self, lanes: usize, texels: &mut Texels, fetch: impl Fn(usize) -> [u32; 4]) {
        match (self.format.channel, self.format.channels, self.readings[0]) {
            (Channel::F32, 1, Reading::Single) => each(lanes, texels, fetch),
            (Channel::U8, 1, Reading::Integer) => each(lanes, texels, fetch),
            (Channel::U8, 1, Reading::Normalised(0xff)) => each(lanes, texels, fetch),
            _ => each(lanes, texels, fetch),
        }
    }
}

#[inline(always)]
fn each(lanes: usize, texels: &mut Texels, fetch: impl Fn(usize) -> [u32; 4]) {
    let [x, y, z, w] = texels;
    for lane in 0..lanes.min(Fetches::LANES) {
        [x[lane], y[lane], z[lane], w[lane]] = fetch(lane);
    }
}
