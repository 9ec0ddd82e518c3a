//! Cube maps: from a direction to a face, and from one face over its edge to the next.

/// For each face, the axis and the sign of its s, of its t, and of the direction that it faces.
const FACES: [[(usize, i8); 3]; 6] = [
    [(2, -1), (1, -1), (0, 1)],
    [(2, 1), (1, -1), (0, -1)],
    [(0, 1), (2, 1), (1, 1)],
    [(0, 1), (2, -1), (1, -1)],
    [(0, 1), (1, -1), (2, 1)],
    [(0, -1), (1, -1), (2, -1)],
];

/// The face that a direction points at. On an edge, z wins over y, and y over x.
pub fn face(direction: [f32; 3]) -> u32 {
    let [x, y, z] = direction.map(f32::abs);
    let axis = if z >= x && z >= y { 2 } else { usize::from(y >= x) };
    2 * axis as u32 + u32::from(direction[axis] < 0.0)
}

/// Where a direction meets the plane of `face`, as normalised coordinates.
pub fn project(face: u32, direction: [f32; 3]) -> [f32; 2] {
    let [s, t, out] = FACES[face as usize].map(|(axis, sign)| f64::from(direction[axis] * f32::from(sign)));
    [s, t].map(|along| if out == 0.0 { 0.5 } else { (along / out * 0.5 + 0.5) as f32 })
}

/// The face and the texel at `[x, y]` of `face`, which may be one step over an edge, but not over two.
pub fn fold(face: u32, [x, y]: [i64; 2], size: u32) -> (u32, [u32; 2]) {
    // In half texels from the cube's centre, the faces are at `size` and texel centres within them.
    let size = i64::from(size);
    let (s, t) = (2 * x + 1 - size, 2 * y + 1 - size);
    let out = if s.abs().max(t.abs()) > size { size - 1 } else { size };
    let mut point = [0; 3];
    for ((axis, sign), along) in FACES[face as usize].into_iter().zip([s, t, out]) {
        point[axis] = along.clamp(-size, size) * i64::from(sign);
    }
    let face = self::face(point.map(|along| along as f32));
    let [s, t, _] =
        FACES[face as usize].map(|(axis, sign)| ((point[axis] * i64::from(sign) + size) / 2) as u32);
    (face, [s, t])
}
