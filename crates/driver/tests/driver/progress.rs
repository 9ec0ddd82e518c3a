use super::*;

const LEGACY: CUstream = CUstream::NULL;

/// More than there are cores, within what a test can afford.
fn many() -> u32 {
    warploom_os::core_count() as u32 + 30
}

#[test]
fn blocks_that_wait_for_later_blocks_all_make_progress() {
    let (fixture, turns) = (Fixture::on(0), words(&[0, 0]));
    fixture.launch(c"last_first", many(), LEGACY, turns).unwrap();
    assert_eq!(read(turns), Ok(many()));
}

#[test]
fn a_trap_ends_the_blocks_that_wait_for_it_and_only_its_own_context() {
    let (healthy, counter) = (Fixture::on(0), words(&[0]));
    let (doomed, turns) = (Fixture::on(0), words(&[0, 1]));
    doomed.launch(c"last_first", many(), LEGACY, turns).unwrap();
    assert_eq!(code(read(turns)), CUDA_ERROR_LAUNCH_FAILED);
    assert_eq!(code(doomed.launch(c"count", 1, LEGACY, turns)), CUDA_ERROR_LAUNCH_FAILED);
    CU.cuCtxDestroy_v2(doomed.context).unwrap();
    healthy.launch(c"count", 3, LEGACY, counter).unwrap();
    assert_eq!(read(counter), Ok(3));
}

#[test]
fn streams_that_poll_leave_room_for_the_one_that_releases_them() {
    let (fixture, flag) = (Fixture::on(0), words(&[0]));
    (0..many()).for_each(|_| fixture.launch(c"await_flag", 2, new_stream(), flag).unwrap());
    let gate = new_stream();
    CU.cuStreamWaitValue32_v2(gate, flag, 1, CU_STREAM_WAIT_VALUE_GEQ.0).unwrap();
    assert_eq!(code(CU.cuStreamQuery(gate)), CUDA_ERROR_NOT_READY);
    fixture.launch(c"count", 1, new_stream(), flag).unwrap();
    // The host never waits, so the workers must get there by themselves.
    while CU.cuStreamQuery(gate).is_err() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    CU.cuCtxSynchronize().unwrap();
    assert_eq!(read(flag), Ok(1));
}

#[test]
fn a_host_that_runs_far_ahead_is_held_back_and_loses_nothing() {
    let (fixture, counter) = (Fixture::on(0), words(&[0]));
    (0..10_000).for_each(|_| fixture.launch(c"count", 3, LEGACY, counter).unwrap());
    assert_eq!(read(counter), Ok(30_000));
}

#[test]
fn a_pool_reuses_a_block_that_its_stream_has_not_yet_finished_with() {
    let (fixture, flag, stream) = (Fixture::on(1), words(&[0]), new_stream());
    fixture.launch(c"await_flag", 1, stream, flag).unwrap();
    let cycle = |stream| {
        let block = fetch(|out| CU.cuMemAllocAsync(out, 1 << 20, stream)).unwrap();
        CU.cuMemFreeAsync(block, stream).unwrap();
        block
    };
    let first = cycle(stream);
    assert_eq!(cycle(stream), first);
    assert_ne!(cycle(new_stream()), first);
    CU.cuMemsetD32_v2(flag, 1, 1).unwrap();
    CU.cuCtxSynchronize().unwrap();
}

#[test]
fn a_large_pitched_copy_reaches_every_byte_once() {
    let _fixture = Fixture::on(0);
    let (width, pitch, height) = (700_001, 800_000, 5);
    let source: Vec<u8> = (0..width * height).map(|index| (index % 251) as u8).collect();
    let device = fetch(|out| CU.cuMemAlloc_v2(out, pitch * height)).unwrap();
    CU.cuMemsetD16_v2(device, 0xfffe, pitch * height / 2).unwrap();
    let mut copy = CUDA_MEMCPY2D { WidthInBytes: width, Height: height, ..Default::default() };
    (copy.srcMemoryType, copy.srcHost, copy.srcPitch) =
        (CU_MEMORYTYPE_HOST, In::from(&*source).address(), width);
    (copy.dstMemoryType, copy.dstDevice, copy.dstPitch) = (CU_MEMORYTYPE_DEVICE, device, pitch);
    CU.cuMemcpy2D_v2((&copy).into()).unwrap();
    let mut result = vec![0; pitch * height];
    CU.cuMemcpyDtoH_v2(Out::<u8>::from(&mut *result).address(), device, pitch * height).unwrap();
    for (row, expected) in result.chunks(pitch).zip(source.chunks(width)) {
        assert!(row[..width] == *expected);
        assert!((width..pitch).all(|index| row[index] == [0xfe, 0xff][index % 2]));
    }
}
