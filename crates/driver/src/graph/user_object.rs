//! User objects: a program's own resources, destroyed when neither it nor any graph refers to them.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{invalid, require};

use super::store;
use crate::handles::new_handle;

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuUserObjectCreate => create,
        cuUserObjectRetain => |object, count| {
            let object = get(object)?;
            HELD_BY_PROGRAM.lock().retain(object, count)
        },
        cuUserObjectRelease => release,
        cuGraphRetainUserObject => |graph, object, count, flags| {
            require(flags <= CU_GRAPH_USER_OBJECT_MOVE.0, "the flags are not valid")?;
            store()?.graph_mut(graph)?.objects.retain(get(object)?, count)?;
            if flags == CU_GRAPH_USER_OBJECT_MOVE.0 { release(object, count) } else { Ok(()) }
        },
        cuGraphReleaseUserObject => |graph, object, count| {
            let last = store()?.graph_mut(graph)?.objects.release(object, count);
            last.map(drop)
        };
        ..rest
    }
}

pub struct UserObject {
    handle: CUuserObject,
    data: Pointer,
    destroy: extern "C" fn(Pointer),
}

impl Drop for UserObject {
    fn drop(&mut self) {
        OBJECTS.lock().remove(&self.handle.0);
        (self.destroy)(self.data);
    }
}

/// One holder's references: to each object, and how many.
#[derive(Clone, Default)]
pub struct References(BTreeMap<usize, (Arc<UserObject>, u64)>);

static OBJECTS: Mutex<BTreeMap<usize, Weak<UserObject>>> = Mutex::new(BTreeMap::new());
static HELD_BY_PROGRAM: Mutex<References> = Mutex::new(References(BTreeMap::new()));

impl References {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.extend(other.0.clone());
    }

    fn retain(&mut self, object: Arc<UserObject>, count: u32) -> Result<()> {
        require(count > 0, "the count is zero")?;
        self.0.entry(object.handle.0).or_insert((object, 0)).1 += u64::from(count);
        Ok(())
    }

    /// Gives the object back if these were the last references here, to be dropped outside any lock.
    fn release(&mut self, handle: CUuserObject, count: u32) -> Result<Option<Arc<UserObject>>> {
        let held = self
            .0
            .get_mut(&handle.0)
            .map(|(_, held)| held)
            .filter(|held| (1..=**held).contains(&count.into()));
        let held = held.ok_or_else(|| invalid("that many references are not held"))?;
        *held -= u64::from(count);
        Ok(if *held == 0 { self.0.remove(&handle.0).map(|(object, _)| object) } else { None })
    }
}

fn get(handle: CUuserObject) -> Result<Arc<UserObject>> {
    OBJECTS
        .lock()
        .get(&handle.0)
        .and_then(Weak::upgrade)
        .ok_or_else(|| invalid("the handle is not a live user object's"))
}

fn create(out: Out<CUuserObject>, data: Pointer, destroy: CUhostFn, count: u32, flags: u32) -> Result<()> {
    require(
        count > 0 && flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC.0,
        "the count or the flags are not valid",
    )?;
    let (handle, destroy) =
        (CUuserObject(new_handle()), destroy.ok_or_else(|| invalid("the destructor is null"))?);
    out.write(handle)?;
    let object = Arc::new(UserObject { handle, data, destroy });
    OBJECTS.lock().insert(handle.0, Arc::downgrade(&object));
    HELD_BY_PROGRAM.lock().retain(object, count)
}

fn release(handle: CUuserObject, count: u32) -> Result<()> {
    let last = HELD_BY_PROGRAM.lock().release(handle, count);
    last.map(drop)
}
