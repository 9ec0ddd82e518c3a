use super::*;

const LEGACY: CUstream = CUstream::NULL;

#[test]
fn a_kernel_touches_another_devices_memory_only_as_its_peer() {
    let (owner, counter) = (Fixture::on(0), words(&[10]));
    let peer = Fixture::on(1);
    let copy = words(&[0]);
    CU.cuMemcpyPeer(copy, peer.context, counter, owner.context, 4).unwrap();
    assert_eq!(read(copy), Ok(10));

    CU.cuCtxEnablePeerAccess(owner.context, 0).unwrap();
    assert_eq!(code(CU.cuCtxEnablePeerAccess(owner.context, 0)), CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
    peer.launch(c"count", 5, LEGACY, counter).unwrap();
    assert_eq!(read(counter), Ok(15));

    CU.cuCtxDisablePeerAccess(owner.context).unwrap();
    peer.launch(c"count", 1, LEGACY, counter).unwrap();
    let error = CU.cuCtxSynchronize().unwrap_err();
    assert_eq!(error.code(), CUDA_ERROR_ILLEGAL_ADDRESS);
    assert!(error.reason().contains("without access to device 0"), "{error}");
}

#[test]
fn a_librarys_managed_variable_is_one_for_all_devices() {
    let first = Fixture::on(0);
    let variable = || {
        fetch(|out| CU.cuLibraryGetManaged(out, Out::NULL, first.library, c"shared_by_all".into())).unwrap()
    };
    first.launch(c"count", 1, LEGACY, variable()).unwrap();
    assert_eq!(read(variable()), Ok(8));
    let _second = Fixture::on(1);
    first.launch(c"count", 2, LEGACY, variable()).unwrap();
    assert_eq!(read(variable()), Ok(10));
}

#[test]
fn exported_memory_is_the_same_memory_when_imported() {
    let fixture = Fixture::on(1);
    let (size, descriptors) = (2 << 20, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    let location = CUmemLocation { type_: CU_MEM_LOCATION_TYPE_DEVICE, id: 1 };
    let properties = CUmemAllocationProp {
        type_: CU_MEM_ALLOCATION_TYPE_PINNED,
        requestedHandleTypes: descriptors,
        location,
        ..Default::default()
    };
    let created = fetch(|out| CU.cuMemCreate(out, size, (&properties).into(), 0)).unwrap();
    let descriptor =
        fetch(|out: Out<i32>| CU.cuMemExportToShareableHandle(out.address(), created, descriptors, 0))
            .unwrap();
    let imported =
        fetch(|out| CU.cuMemImportFromShareableHandle(out, Pointer(descriptor as usize), descriptors))
            .unwrap();
    let [first, second] = [created, imported].map(|memory| {
        let address = fetch(|out| CU.cuMemAddressReserve(out, size, 0, 0, 0)).unwrap();
        CU.cuMemMap(address, size, 0, memory, 0).and(CU.cuMemRelease(memory)).unwrap();
        let access = CUmemAccessDesc { location, flags: CU_MEM_ACCESS_FLAGS_PROT_READWRITE };
        CU.cuMemSetAccess(address, size, (&access).into(), 1).map(|()| address).unwrap()
    });
    fixture.launch(c"count", 4, LEGACY, first + 100).unwrap();
    assert_eq!(read(second + 100), Ok(4));
}

#[test]
fn a_fault_names_its_cause() {
    let reason = |pointer: fn() -> CUdeviceptr| {
        let fixture = Fixture::on(0);
        fixture.launch(c"count", 1, LEGACY, pointer()).unwrap();
        let error = CU.cuCtxSynchronize().unwrap_err();
        assert_eq!(error.code(), CUDA_ERROR_ILLEGAL_ADDRESS);
        error.reason().to_owned()
    };
    static ON_THE_HOST: u32 = 0;
    assert!(reason(|| 8).starts_with("kernel `count` at <ptx>:12 used a null pointer (address 0x8)\n"));
    assert!(reason(|| &raw const ON_THE_HOST as u64).contains("used a host pointer"));
    assert!(reason(|| 0x1234_5678_9abc_def0).contains("used a wild pointer"));
}

#[test]
fn a_destroyed_contexts_handles_are_errors() {
    let (fixture, stream, memory) = (Fixture::on(0), new_stream(), words(&[1]));
    let event = fetch(|out| CU.cuEventCreate(out, 0)).unwrap();
    CU.cuCtxDestroy_v2(fixture.context).unwrap();
    assert_eq!(code(CU.cuStreamQuery(stream)), CUDA_ERROR_INVALID_HANDLE);
    assert_eq!(code(CU.cuEventQuery(event)), CUDA_ERROR_INVALID_HANDLE);
    assert_eq!(code(CU.cuCtxSetCurrent(fixture.context)), CUDA_ERROR_INVALID_CONTEXT);
    assert_eq!(code(read(memory)), CUDA_ERROR_INVALID_CONTEXT);
}
