//! A context's texture and surface objects, as kernels find them by their handles.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use warploom_engine::FaultKind;
use warploom_ir::Service;
use warploom_texture::{Surface, Texture};

use crate::context::Context;
use crate::sync::{Mutex, RwLock};

/// How many destroyed objects are kept before it is worth waiting to be rid of them.
const MOST_RETIRED: usize = 1024;
/// How many objects a thread remembers during one run.
const REMEMBERED: usize = 16;

/// What a texture's or a surface's handle stands for.
#[derive(Debug)]
pub enum ImageObject {
    /// A texture object.
    Texture(Texture),
    /// A surface object.
    Surface(Surface),
}

#[derive(Default)]
pub(crate) struct Images {
    objects: RwLock<HashMap<u64, Arc<ImageObject>>>,
    retired: Mutex<Vec<u64>>,
}

impl Context {
    /// Lets kernels use an object by this handle.
    pub fn add_image(&self, handle: u64, object: ImageObject) {
        self.images.objects.write().insert(handle, Arc::new(object));
    }

    /// Gives an object up. It lasts for the kernels that are queued, as programs have come to expect.
    pub fn retire_image(&self, handle: u64) {
        let mut retired = self.images.retired.lock();
        retired.push(handle);
        if retired.len() > MOST_RETIRED {
            let handles = std::mem::take(&mut *retired);
            drop(retired);
            self.platform().wait_until_idle();
            let mut objects = self.images.objects.write();
            handles.iter().for_each(|handle| _ = objects.remove(handle));
        }
    }
}

/// The objects that one thread has used in one run, and whose memory it found mapped.
#[derive(Default)]
pub(crate) struct UsedImages([OnceLock<(u64, Arc<ImageObject>)>; REMEMBERED]);

impl UsedImages {
    /// Does one lane's request of the object in its first argument.
    #[inline]
    pub fn serve(
        &self,
        context: &Context,
        service: Service,
        args: &[u64],
        results: &mut [u64],
    ) -> Result<(), FaultKind> {
        self.with(context, args[0], |object, offset| {
            // SAFETY: the object's memory is mapped at that offset.
            unsafe {
                match object {
                    ImageObject::Texture(texture) => texture.serve(offset, service, args, results),
                    ImageObject::Surface(surface) => surface.serve(offset, service, args, results),
                }
            }
        })
    }

    /// Gives `act` the object, and the offset at which its memory is mapped. That was checked earlier in
    /// this run, and freeing memory waits for running kernels.
    #[inline]
    pub fn with(
        &self,
        context: &Context,
        handle: u64,
        act: impl FnOnce(&ImageObject, u64) -> Result<(), FaultKind>,
    ) -> Result<(), FaultKind> {
        let offset = context.platform().memory.offset(context.device());
        match self.0.iter().map_while(OnceLock::get).find(|used| used.0 == handle) {
            Some((_, object)) => act(object, offset),
            None => act(&*self.find(context, handle)?, offset),
        }
    }

    #[cold]
    fn find(&self, context: &Context, handle: u64) -> Result<Arc<ImageObject>, FaultKind> {
        let object = context.images.objects.read().get(&handle).cloned();
        let object = object.ok_or(FaultKind::IllegalAddress(None))?;
        let check = |mut addresses: Range<u64>| {
            while !addresses.is_empty() {
                let mapped = context.platform().memory.accessible(context.device(), addresses.start);
                addresses.start = mapped.ok_or(FaultKind::IllegalAddress(Some(addresses.start)))?.end;
            }
            Ok(())
        };
        match &*object {
            ImageObject::Texture(texture) => texture.addresses().try_for_each(check)?,
            ImageObject::Surface(surface) => check(surface.addresses())?,
        }
        if let Some(free) = self.0.iter().find(|slot| slot.get().is_none()) {
            free.get_or_init(|| (handle, object.clone()));
        }
        Ok(object)
    }
}
