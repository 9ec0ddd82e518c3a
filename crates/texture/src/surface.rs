//! Surfaces: an image's raw bytes, where x counts bytes and the access need not be one texel.

use std::ops::Range;

use warploom_engine::FaultKind;
use warploom_ir::{Geometry, Service, SurfaceBounds, Type};

use crate::bytes::Bytes;
use crate::{Channel, Image};

/// A surface object.
#[derive(Clone, Debug)]
pub struct Surface(Image);

impl Surface {
    pub fn new(image: Image) -> Self {
        Self(image)
    }

    /// The device addresses that it can touch.
    pub fn addresses(&self) -> Range<u64> {
        self.0.addresses()
    }

    #[inline]
    pub(crate) fn access(
        &self,
        bytes: Bytes,
        service: Service,
        args: &[u64],
        results: &mut [u64],
    ) -> Result<(), FaultKind> {
        let (Service::SurfaceLoad { geometry, bounds, element }
        | Service::SurfaceStore { geometry, bounds, element }) = service
        else {
            return self.rare_access(bytes, service, args, results);
        };
        let (place, stored) = args.split_at(usize::from(geometry.is_layered()) + geometry.coordinates());
        let step = u64::from(element.bytes());
        let Some(first) =
            self.locate(geometry, bounds, place, step * (stored.len() + results.len()) as u64)?
        else {
            results.fill(0);
            return Ok(());
        };
        let addresses = (0..).map(|index| first + index * step);
        macro_rules! transfer {
            ($word:ty) => {{
                for (result, address) in results.iter_mut().zip(addresses.clone()) {
                    *result = <$word>::from_le_bytes(bytes.read(address)).into();
                }
                for (&value, address) in stored.iter().zip(addresses) {
                    bytes.write(address, (value as $word).to_le_bytes());
                }
            }};
        }
        match element {
            Type::Pred | Type::B8 => transfer!(u8),
            Type::B16 => transfer!(u16),
            Type::B32 => transfer!(u32),
            Type::B64 => transfer!(u64),
        }
        Ok(())
    }

    /// The services that only PTX can ask for.
    #[cold]
    fn rare_access(
        &self,
        bytes: Bytes,
        service: Service,
        args: &[u64],
        results: &mut [u64],
    ) -> Result<(), FaultKind> {
        match service {
            Service::SurfaceIsSigned => {
                results[0] =
                    matches!(self.0.format.channel, Channel::S8 | Channel::S16 | Channel::S32).into();
            }
            Service::SurfaceAddress { geometry, bounds } => {
                let (place, size) = args.split_at(geometry.coordinates());
                results[0] = self.locate(geometry, bounds, place, size[0])?.unwrap_or(0);
            }
            Service::SurfaceStoreTexel { geometry, bounds } => {
                let ((place, values), format) = (args.split_at(geometry.coordinates()), self.0.format);
                let size = format.bytes() as i32;
                let x = (place[0] as i32).clamp(-1, i32::MAX / size) * size;
                let place = [&[x as u64], &place[1..]].concat();
                let Some(first) = self.locate(geometry, bounds, &place, size as u64)? else { return Ok(()) };
                let channels = values[..format.channels.into()].iter().flat_map(|&value| {
                    format.channel.narrow(value as u32).to_le_bytes().into_iter().take(format.channel.bytes())
                });
                (first..).zip(channels).for_each(|(address, byte)| bytes.write(address, [byte]));
            }
            _ => return Err(FaultKind::IllegalAddress(None)),
        }
        Ok(())
    }

    /// The address of an access of `size` bytes, or `None` if it is to be left out.
    fn locate(
        &self,
        geometry: Geometry,
        bounds: SurfaceBounds,
        place: &[u64],
        size: u64,
    ) -> Result<Option<u64>, FaultKind> {
        let at = |index: usize| place.get(index).map_or(0, |&bits| i64::from(bits as i32));
        let [x, y, z] = if geometry.is_layered() { [1, 2, 0] } else { [0, 1, 2] }.map(at);
        if x as u64 & (size - 1) != 0 {
            return Err(FaultKind::Misaligned);
        }
        let [width, height, depth] = self.0.size.map(i64::from);
        let last_x = ((width * self.0.format.bytes() as i64) & -(size as i64)) - size as i64;
        let inside = [x.min(last_x).max(0), y.min(height - 1).max(0), z.min(depth - 1).max(0)];
        match bounds {
            _ if last_x >= 0 && (inside == [x, y, z] || bounds == SurfaceBounds::Clamp) => {
                Ok(Some(self.0.row(inside[1] as u32, inside[2] as u32) + inside[0] as u64))
            }
            SurfaceBounds::Trap => Err(FaultKind::IllegalAddress(None)),
            SurfaceBounds::Clamp | SurfaceBounds::Zero => Ok(None),
        }
    }
}
