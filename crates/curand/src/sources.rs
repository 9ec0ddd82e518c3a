//! The pseudorandom generators. `include/warploom/random/generators.h` has the same for kernels, with references.

use std::array::from_fn;

use crate::distributions::unit_float;

pub trait Source {
    fn word(&mut self) -> u32;

    /// Above zero, and at most one.
    #[inline]
    fn float(&mut self) -> f32 {
        unit_float(self.word())
    }

    #[inline]
    fn double(&mut self) -> f64 {
        let bits = u64::from(self.word()) ^ u64::from(self.word()) << 21;
        (bits as f64 + 0.5) / (1_u64 << 53) as f64
    }
}

/// A source whose step is a linear map, so that many steps are a power of that map.
pub trait Linear: Source + Copy + Send + Sync {
    type Map;
    /// A subsequence has two to this power of steps.
    const SUBSEQUENCE: u32;

    fn seeded(seed: u64) -> Self;
    fn step() -> Self::Map;
    fn squared(map: &Self::Map) -> Self::Map;
    fn after(self, map: &Self::Map) -> Self;

    /// The first `count` subsequences, each after `steps` steps.
    fn subsequences(seed: u64, count: usize, steps: u64) -> Vec<Self> {
        let (mut first, mut map) = (Self::seeded(seed), Self::step());
        for bit in 0..Self::SUBSEQUENCE {
            first = if bit < 64 && steps >> bit & 1 == 1 { first.after(&map) } else { first };
            map = Self::squared(&map);
        }
        std::iter::successors(Some(first), |it| Some(it.after(&map))).take(count).collect()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Xorwow {
    register: [u32; 5],
    counter: u32,
}

impl Source for Xorwow {
    #[inline]
    fn word(&mut self) -> u32 {
        let [a, b, c, d, e] = self.register;
        let mixed = a ^ a >> 2;
        self.register = [b, c, d, e, e ^ e << 4 ^ mixed ^ mixed << 1];
        self.counter = self.counter.wrapping_add(362_437);
        self.register[4].wrapping_add(self.counter)
    }
}

impl Linear for Xorwow {
    /// What becomes of each bit of the register, and of a counter of zero.
    type Map = [Self; 160];
    const SUBSEQUENCE: u32 = 67;

    fn seeded(seed: u64) -> Self {
        let low = (seed as u32 ^ 0xaad2_6b49).wrapping_mul(1_099_087_573);
        let high = ((seed >> 32) as u32 ^ 0xf7dc_efdd).wrapping_mul(2_591_861_531);
        let register = [
            low.wrapping_add(123_456_789),
            low ^ 362_436_069,
            high.wrapping_add(521_288_629),
            high ^ 88_675_123,
            low.wrapping_add(5_783_321),
        ];
        Self { register, counter: low.wrapping_add(high).wrapping_add(6_615_241) }
    }

    fn step() -> Self::Map {
        from_fn(|bit| {
            let mut state = Self::default();
            state.register[bit / 32] = 1 << (bit % 32);
            state.word();
            state
        })
    }

    fn squared(map: &Self::Map) -> Self::Map {
        map.map(|image| image.after(map))
    }

    fn after(self, map: &Self::Map) -> Self {
        let mut register = [0; 5];
        for (bit, image) in map.iter().enumerate() {
            let mask = (self.register[bit / 32] >> (bit % 32) & 1).wrapping_neg();
            register = from_fn(|word| register[word] ^ image.register[word] & mask);
        }
        Self { register, counter: self.counter.wrapping_add(map[0].counter) }
    }
}

/// Each half's last three values.
#[derive(Clone, Copy)]
pub struct Mrg32k3a([[u64; 3]; 2]);

const MODULI: [u64; 2] = [(1 << 32) - 209, (1 << 32) - 22_853];

impl Mrg32k3a {
    /// From 1 to the first modulus.
    #[inline]
    fn next(&mut self) -> f64 {
        let [a, b] = self.0;
        let p = (1_403_580 * a[1] + 810_728 * (MODULI[0] - a[0])) % MODULI[0];
        let q = (527_612 * b[2] + 1_370_589 * (MODULI[1] - b[0])) % MODULI[1];
        self.0 = [[a[1], a[2], p], [b[1], b[2], q]];
        (if p > q { p - q } else { p + MODULI[0] - q }) as f64
    }
}

impl Source for Mrg32k3a {
    fn word(&mut self) -> u32 {
        (self.next() * 1.000_000_048_662) as u32
    }

    fn float(&mut self) -> f32 {
        self.double() as f32
    }

    fn double(&mut self) -> f64 {
        self.next() * (1.0 / MODULI[0] as f64)
    }
}

impl Linear for Mrg32k3a {
    /// What becomes of a one in each of the three places.
    type Map = [Self; 3];
    const SUBSEQUENCE: u32 = 76;

    fn seeded(seed: u64) -> Self {
        let halves =
            if seed == 0 { [1, 1] } else { [seed & 0xffff_ffff ^ 0x5555_5555, seed >> 32 ^ 0xaaaa_aaaa] };
        Self(from_fn(|half| from_fn(|place| 12_345 * halves[(half + place) % 2] % MODULI[half])))
    }

    fn step() -> Self::Map {
        from_fn(|one| {
            let mut state = Self([from_fn(|place| u64::from(place == one)); 2]);
            state.next();
            state
        })
    }

    fn squared(map: &Self::Map) -> Self::Map {
        map.map(|image| image.after(map))
    }

    fn after(self, map: &Self::Map) -> Self {
        let term = |half: usize, place: usize, from: usize| {
            self.0[half][from] * map[from].0[half][place] % MODULI[half]
        };
        Self(from_fn(|half| {
            from_fn(|place| (0..3).map(|from| term(half, place, from)).sum::<u64>() % MODULI[half])
        }))
    }
}

/// The four words that Philox makes of one counter.
pub struct Philox([u32; 4]);

impl Philox {
    #[inline]
    pub fn new(seed: u64, subsequence: u64, block: u64) -> Self {
        let mut x = [block, block >> 32, subsequence, subsequence >> 32].map(|word| word as u32);
        let mut key = [seed as u32, (seed >> 32) as u32];
        for _ in 0..10 {
            let (p, q) = (0xd251_1f53 * u64::from(x[0]), 0xcd9e_8d57 * u64::from(x[2]));
            x = [(q >> 32) as u32 ^ x[1] ^ key[0], q as u32, (p >> 32) as u32 ^ x[3] ^ key[1], p as u32];
            key = [key[0].wrapping_add(0x9e37_79b9), key[1].wrapping_add(0xbb67_ae85)];
        }
        Self(x)
    }
}

impl Source for Philox {
    #[inline]
    fn word(&mut self) -> u32 {
        let [a, b, c, d] = self.0;
        self.0 = [b, c, d, a];
        a
    }
}
