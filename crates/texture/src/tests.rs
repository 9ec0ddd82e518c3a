//! The conformance cases hold the GPU's answers. These are for what no program can ask.
#![allow(unsafe_code)]

use warploom_engine::FaultKind;
use warploom_ir::{Geometry, Level, Service, SurfaceBounds, TexelKind, Type};

use crate::{AddressMode, Channel, Filter, Format, Image, Sampling, Shape, Surface, Texture};

const FLOAT: Format = Format { channel: Channel::F32, channels: 1 };

fn image(texels: &mut [f32], geometry: Geometry, size: [u32; 3]) -> Image {
    let address = texels.as_mut_ptr().expose_provenance() as u64;
    Image { address, format: FLOAT, shape: Shape::Plain(geometry), size, pitch: 4 * u64::from(size[0]) }
}

#[test]
fn no_coordinate_leads_outside_the_image() {
    let wild = [f32::NAN, f32::INFINITY, f32::MIN, -1.0, -1e-30, 0.0, 1e-44, 1.0, 3e9]
        .map(|x| u64::from(x.to_bits()));
    let mut texels = [5.0; 24];
    let modes = [AddressMode::Wrap, AddressMode::Clamp, AddressMode::Mirror, AddressMode::Border];
    for (geometry, size) in
        [(Geometry::D3, [3, 2, 4]), (Geometry::LayeredCube, [2, 2, 6]), (Geometry::Cube, [1, 1, 6])]
    {
        for choice in 0..16 {
            let sampling = Sampling {
                address: [modes[choice % 4]; 3],
                filter: Filter::Linear,
                normalised_coordinates: choice & 4 != 0,
                seamless_cubemap: choice & 8 != 0,
                border: [5.0; 4],
                max_anisotropy: 4,
                ..Sampling::default()
            };
            let texture = Texture::new(vec![image(&mut texels, geometry, size)], sampling).unwrap();
            let service = Service::Texture {
                geometry,
                result: TexelKind::Float,
                float_coordinates: true,
                level: Level::Gradient,
            };
            for pick in 0..wild.len().pow(4) {
                let args: Vec<_> =
                    (0..11).map(|arg| wild[pick / wild.len().pow(arg % 4) % wild.len()]).collect();
                let mut results = [9; 4];
                // SAFETY: the texels are alive.
                unsafe { texture.serve(0, service, &args, &mut results) }.unwrap();
                assert_eq!(results, [5f32.to_bits().into(), 0, 0, 0], "{sampling:?} {args:x?}");
            }
        }
    }
}

#[test]
fn an_empty_image_is_refused() {
    assert!(Texture::new(vec![image(&mut [], Geometry::D2, [0, 1, 1])], Sampling::default()).is_err());
}

#[test]
fn a_surface_faults_as_a_gpu_does() {
    let mut texels = [0.0; 2];
    let surface = Surface::new(image(&mut texels, Geometry::D1, [2, 1, 1]));
    let store =
        Service::SurfaceStore { geometry: Geometry::D1, bounds: SurfaceBounds::Trap, element: Type::B32 };
    // SAFETY: the texels are alive.
    let outcomes =
        [4, 8, 2].map(|x| unsafe { surface.serve(0, store, &[0, x, 1f32.to_bits().into()], &mut []) });
    assert_eq!(outcomes, [Ok(()), Err(FaultKind::IllegalAddress(None)), Err(FaultKind::Misaligned)]);
    assert_eq!(texels, [0.0, 1.0]);
}
