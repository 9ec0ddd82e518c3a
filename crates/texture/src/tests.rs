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

#[test]
fn many_lanes_fetch_what_each_would_alone() {
    let (mut texels, mut random) = (Vec::from_iter((0..35).map(|it| it as f32 / 3.0)), 1u32);
    let service = Service::Texture {
        geometry: Geometry::D2,
        result: TexelKind::Float,
        float_coordinates: true,
        level: Level::Base,
    };
    for (normalised, filter, stray) in
        (0..8).map(|it| (it & 1 != 0, [Filter::Point, Filter::Linear][it / 2 % 2], it >= 4))
    {
        let sampling = Sampling { normalised_coordinates: normalised, filter, ..Sampling::default() };
        let texture = Texture::new(vec![image(&mut texels, Geometry::D2, [7, 5, 1])], sampling).unwrap();
        // The edges and centres of texels, and the floats next to them.
        let args = [7, 5].map(|size| {
            std::array::from_fn(|_| {
                random = random.wrapping_mul(1664525).wrapping_add(1013904223);
                let place = ((random >> 8) % (2 * size)) as f32 / 2.0 - f32::from(stray);
                let bits = (place / if normalised { size as f32 } else { 1.0 }).to_bits();
                (bits + (random >> 28) % 3).saturating_sub(1)
            })
        });
        let mut together = [[9; 64]; 4];
        // SAFETY: the texels are alive.
        unsafe { texture.serve_all(0, service, &args, 64, &mut together) }.unwrap();
        for lane in 0..64 {
            let mut alone = [9; 4];
            // SAFETY: as above.
            unsafe {
                texture.serve(0, service, &[0, args[0][lane].into(), args[1][lane].into()], &mut alone)
            }
            .unwrap();
            assert_eq!(together.map(|channel| u64::from(channel[lane])), alone, "{sampling:?}, lane {lane}");
        }
    }
}
