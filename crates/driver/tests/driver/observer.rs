use std::sync::Mutex;

use warploom_device::{Allocation, Observer, Operation, Stream, Work};

use super::*;

/// Keeps what one context does.
struct Diary(u64, Mutex<Vec<String>>);

impl Diary {
    fn note(&self, context: Option<u64>, entry: String) {
        if context == Some(self.0) {
            self.1.lock().unwrap().push(entry);
        }
    }
}

impl Observer for Diary {
    fn allocated(&self, allocation: &Allocation) {
        self.note(allocation.holder.context, format!("allocate {}", allocation.size));
    }

    fn submitted(&self, stream: &Stream, _: u64, operation: &Operation) {
        let what = match operation {
            Operation::Work(Work::Kernel(run)) => run.launch().function().name().to_owned(),
            Operation::Work(Work::Copy(copy)) => format!("copy {}", copy.to().extent().bytes()),
            _ => return,
        };
        self.note(Some(stream.context().id()), format!("{:?}: {what}", stream.kind()));
    }

    fn host_waited(&self, stream: &Stream, _: u64) {
        self.note(Some(stream.context().id()), format!("host follows {:?}", stream.kind()));
    }
}

#[test]
fn an_observer_hears_of_allocations_operations_and_waits_in_order() {
    let fixture = Fixture::on(0);
    let diary = Diary(fetch(|id| CU.cuCtxGetId(fixture.context, id)).unwrap(), Mutex::default());
    let diary = &*Box::leak(Box::new(diary));
    assert!(warploom_device::set_observer(diary));
    let (counter, stream) = (words(&[0]), fetch(|out| CU.cuStreamCreate(out, 0)).unwrap());
    fixture.launch(c"count", 1, stream, counter).unwrap();
    assert_eq!(read(counter), Ok(1));
    let expected = [
        "allocate 4",
        "Legacy: copy 4",
        "host follows Legacy",
        "Blocking: count",
        "Legacy: copy 4",
        "host follows Legacy",
    ];
    assert_eq!(*diary.1.lock().unwrap(), expected);
}
