use warploom_engine::{Arena, Caller, FaultKind};

use crate::{Heap, assert_message, printf};

const START: u64 = 0x1000;

#[derive(Clone, Copy)]
enum Arg {
    Int(i32),
    Long(i64),
    Real(f64),
    Text(&'static str),
}
use Arg::{Int, Long, Real, Text};

#[derive(Default)]
struct Memory(Vec<u8>);

impl Memory {
    fn add(&mut self, bytes: &[u8], align: usize) -> u64 {
        self.0.resize(self.0.len().next_multiple_of(align), 0);
        self.0.extend(bytes);
        START + (self.0.len() - bytes.len()) as u64
    }

    fn text(&mut self, text: &str) -> u64 {
        self.add(format!("{text}\0").as_bytes(), 1)
    }

    fn read(&self, address: u64, into: &mut [u8]) -> Result<(), FaultKind> {
        let bytes = address.checked_sub(START).and_then(|at| self.0.get(at as usize..)?.get(..into.len()));
        bytes.map(|bytes| into.copy_from_slice(bytes)).ok_or(FaultKind::IllegalAddress(Some(address)))
    }
}

fn print(format: &str, args: &[Arg]) -> Result<(String, i32), FaultKind> {
    let (mut memory, mut packed) = (Memory::default(), Memory::default());
    for &arg in args {
        match arg {
            Int(value) => packed.add(&value.to_le_bytes(), 4),
            Long(value) => packed.add(&value.to_le_bytes(), 8),
            Real(value) => packed.add(&value.to_le_bytes(), 8),
            Text(text) => packed.add(&memory.text(text).to_le_bytes(), 8),
        };
    }
    let (arguments, format, mut out) = (memory.add(&packed.0, 8), memory.text(format), Vec::new());
    let count = printf(&|address, into| memory.read(address, into), format, arguments, &mut out)?;
    Ok((String::from_utf8(out).unwrap(), count))
}

#[test]
fn formats_as_c_does() {
    let cases: &[(&str, &[Arg], &str)] = &[
        (
            "%d %lld %c %g %s",
            &[Int(-3), Long(1 << 40), Int(65), Real(0.5), Text("end")],
            "-3 1099511627776 A 0.5 end",
        ),
        (
            "[%+08d] [%-6x] [%08.3d] [% d]",
            &[Int(42), Int(255), Int(7), Int(1)],
            "[+0000042] [ff    ] [     007] [ 1]",
        ),
        ("%#o %#.0o %#x %.0d|", &[Int(8), Int(0), Int(0), Int(0)], "010 0 0 |"),
        ("%hd %hu %lu", &[Int(0x18000), Int(-1), Long(-1)], "-32768 65535 18446744073709551615"),
        ("[%*d] [%*d]", &[Int(4), Int(1), Int(-4), Int(1)], "[   1] [1   ]"),
        ("%p %p %s", &[Long(0x12f0), Long(0), Long(0)], "0x12f0 (nil) (null)"),
        ("%.0f %.0f %.1f %#.0e", &[Real(0.5), Real(2.5), Real(0.25), Real(25.0)], "0 2 0.2 2.e+01"),
        ("%g %g %g %g", &[Real(1e5), Real(999_999.5), Real(1e-4), Real(1e-5)], "100000 1e+06 0.0001 1e-05"),
        ("%g %#g %.0g", &[Real(0.0), Real(1.0), Real(35.0)], "0 1.00000 4e+01"),
        (
            "%a %.0a %.1a %a",
            &[Real(1.0), Real(1.5), Real(1.999), Real(5e-324)],
            "0x1p+0 0x2p+0 0x2.0p+0 0x0.0000000000001p-1022",
        ),
        (
            "[%06f] [%+F] [%010a]",
            &[Real(f64::INFINITY), Real(f64::NAN), Real(-2.0)],
            "[   inf] [+NAN] [-0x0001p+1]",
        ),
        ("%.2s|%5s|100%% %y", &[Text("abc"), Text("abc")], "ab|  abc|100% %y"),
    ];
    for &(format, args, expected) in cases {
        assert_eq!(print(format, args), Ok((expected.to_owned(), args.len() as i32)), "{format}");
    }
}

#[test]
fn a_wild_string_is_a_fault() {
    assert_eq!(print("%s", &[Long(8)]), Err(FaultKind::IllegalAddress(Some(8))));
}

#[test]
fn an_assertion_names_its_thread() {
    let mut memory = Memory::default();
    let args = [memory.text("i < n"), memory.text("a.cu"), 7, memory.text("void f(int)")];
    let caller = Caller { block: [1, 0, 0], thread: [2, 3, 0], arena: &Arena { shared: 0..0, local: 0..0 } };
    let message = assert_message(&|address, into| memory.read(address, into), &caller, &args).unwrap();
    assert_eq!(message, b"a.cu:7: void f(int): block: [1,0,0], thread: [2,3,0] Assertion `i < n` failed.\n");
}

#[test]
fn the_heap_runs_out_and_joins_what_is_freed() {
    let mut heap = Heap::new(START..START + 96);
    let parts = [1, 17, 48].map(|size| heap.allocate(size).unwrap());
    assert_eq!(parts, [START, START + 16, START + 48]);
    assert_eq!((heap.allocate(1), heap.allocate(u64::MAX)), (None, None));
    [parts[0], parts[2], 0, parts[1]].into_iter().for_each(|part| heap.free(part).unwrap());
    assert_eq!(heap.free(parts[1]), Err(FaultKind::Trap));
    assert_eq!(heap.free(8), Err(FaultKind::IllegalAddress(Some(8))));
    assert_eq!(heap.allocate(96), Some(START));
}
