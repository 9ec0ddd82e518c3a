//! Surfaces: an image's raw bytes, where x counts bytes and the access need not be one texel.

use std::ops::Range;

use warploom_engine::FaultKind;
use warploom_ir::{Geometry, Service, SurfaceBounds, Type};

use crate::Image;
use crate::bytes::Bytes;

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
            return Err(FaultKind::IllegalAddress(None));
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
