//! `warploom profile`, the models of GPUs, and `warploom devices`.

use std::fs;

use serde_json::{Value, json};
use warploom_clang::Clang;

use crate::{Finish, Outcome, Project, repository, sources_in};

/// A kernel for each usual waste, and one without any.
const WASTEFUL: &str = include_str!("profiling/wasteful.cu");

/// Profiles a target. Gives the outcome and the JSON report.
fn profile(project: &Project, arguments: &str) -> (Outcome, Value) {
    let outcome = project.warploom(&format!("profile --json report.json {arguments}")).finish();
    let report = fs::read_to_string(project.path("report.json"));
    let report = serde_json::from_str(&report.unwrap_or_else(|_| panic!("{}", outcome.stderr))).unwrap();
    (outcome, report)
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

fn kernel<'a>(report: &'a Value, name: &str) -> &'a Value {
    list(&report["kernels"]).find(|kernel| kernel["kernel"] == name).unwrap_or_else(|| panic!("no {name}"))
}

#[test]
fn counters_equal_those_of_nsight_compute() {
    let mut failures = Vec::new();
    for case in sources_in("conformance/counters") {
        let beside = |extension| fs::read_to_string(case.with_extension(extension)).unwrap();
        let (outcome, report) = profile(&Project::new(&[("case.cu", &beside("cu"))]), "case.cu");
        assert_eq!(outcome.stdout, beside("out"), "{}", outcome.stderr);
        // Older clangs split more vector loads than nvcc does.
        if Clang::find().unwrap().version() < 22
            && ["vector_parts.cu", "shared_textbook.cu"].iter().any(|it| case.ends_with(it))
        {
            continue;
        }
        for (name, counters) in serde_json::from_str::<Value>(&beside("json")).unwrap().as_object().unwrap() {
            let launch = list(&report["launches"]).find(|launch| launch["kernel"] == **name).unwrap();
            for (counter, theirs) in counters.as_object().unwrap() {
                let ours = &launch["counters"][counter];
                failures
                    .extend((ours != theirs).then(|| format!("{name}: {counter} is {ours}, not {theirs}")));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_h100_model_has_the_limits_and_occupancy_of_an_h100() {
    let tools = repository().join("conformance/tools");
    let registers =
        "pressure<2=10,pressure<30=40,pressure<60=72,pressure<110=128,pressure<200=226,pressure<8=26";
    let project = Project::new(&[]);
    let mut run = project.warploom(&format!("run --model h100 --registers {registers} -arch=sm_90 -lcuda"));
    let (ours, theirs) =
        (run.arg(tools.join("facts.cu")).succeeds(), fs::read_to_string(tools.join("h100.txt")).unwrap());
    let wanted = "occupancy. kernel. limit. stream_priority. prop.name prop.total prop.shared prop.regs prop.max prop.major \
        prop.minor prop.multiProcessor prop.memoryBus prop.l2 prop.persisting prop.reserved prop.warp";
    let rows: Vec<_> =
        theirs.lines().filter(|row| wanted.split(' ').any(|start| row.starts_with(start))).collect();
    // The PTX is for compute capability 8.0 whatever is asked.
    let rows: Vec<_> = rows.into_iter().filter(|row| !row.contains("ptxVersion")).collect();
    let missing: Vec<_> = rows.iter().filter(|&&row| !ours.lines().any(|line| line == row)).collect();
    assert!(rows.len() > 800 && missing.is_empty(), "{missing:#?}");
}

#[test]
fn a_model_limits_launches_and_memory() {
    let source = r#"#include <cstdio>
        __global__ void nothing() {}
        int main() {
            void *memory;
            nothing<<<1, 512>>>();
            printf("%d", cudaGetLastError() == cudaSuccess);
            nothing<<<1, 1024>>>();
            printf("%d", cudaGetLastError() == cudaSuccess);
            printf("%d", cudaMalloc(&memory, 1 << 30) == cudaSuccess);
        }"#;
    let project = Project::new(&[("limits.cu", source)]);
    assert_eq!(project.warploom("run limits.cu --model g80").succeeds(), "100");
    assert_eq!(project.warploom("run limits.cu").env("WARPLOOM_MODEL", "fermi").succeeds(), "111");
    assert_eq!(project.warploom("run limits.cu --model h100 --registers 72").succeeds(), "101");
    assert!(project.warploom("run limits.cu --model h1000").fails().contains("takes one of g80, "));
}

#[test]
fn devices_has_json_for_the_cpu_and_every_model() {
    let listing: Value =
        serde_json::from_str(&Project::new(&[]).warploom("devices --json").succeeds()).unwrap();
    assert_eq!(listing["devices"][0]["kind"], "cpu");
    let models: Vec<_> = list(&listing["devices"]).filter(|device| device["kind"] == "model").collect();
    let fields =
        ["multiprocessors", "cores_per_multiprocessor", "threads_per_block", "shared_bytes_per_block"];
    assert_eq!(models.len(), 10);
    assert_eq!(fields.map(|field| models[0][field].as_u64().unwrap()), [16, 8, 512, 16384]);
}

#[test]
fn each_waste_gets_its_advice_at_its_line() {
    let (_, report) = profile(&Project::new(&[("wasteful.cu", WASTEFUL)]), "wasteful.cu --model t4");
    let mut marked: Vec<_> = (1..)
        .zip(WASTEFUL.lines())
        .filter_map(|(line, text)| Some((line, text.split_once("// ADVICE: ")?.1)))
        .collect();
    let mut found: Vec<_> =
        list(&report["advice"]).filter_map(|it| Some((it["line"].as_u64()?, it["kind"].as_str()?))).collect();
    marked.sort();
    found.sort();
    assert_eq!(found, marked);
    assert!(
        kernel(&report, "first_thread_sums")["advice"][0]["help"]
            .as_str()
            .unwrap()
            .starts_with("share that work")
    );
    assert_eq!(kernel(&report, "tidy")["advice"], json!([]));
    assert_eq!(kernel(&report, "tiny_blocks")["occupancy"]["limited_by"], "blocks");

    let counters = |name, counters: [&str; 2]| {
        counters.map(|it| kernel(&report, name)["counters"][it].as_u64().unwrap())
    };
    let (threads, warps) = (320 * 256, 320 * 8);
    assert_eq!(counters("tidy", ["single_flops", "global_load_bytes"]), [2 * 2 * threads, 2 * 4 * threads]);
    assert_eq!(counters("table", ["constant_requests", "constant_addresses"]), [warps, 8 * warps]);
    assert_eq!(counters("columns", ["barriers", "shared_bank_conflicts"]), [warps, 31 * warps]);
    assert_eq!(
        counters("one_counter", ["global_atomic_requests", "global_atomic_sectors"]),
        [warps, threads]
    );
    assert_eq!(counters("from_afar", ["global_host_sectors", "global_store_sectors"]), [4 * warps; 2]);
    assert_eq!(counters("fetches", ["texture_requests", "texture_fetches"]), [warps, threads]);
    assert_eq!(report["transfers"][0], json!({ "kind": "host_to_device", "count": 1, "bytes": 32 }));
}

#[test]
fn what_cannot_be_bettered_gets_no_advice() {
    let project = Project::new(&[("harmless.cu", include_str!("profiling/harmless.cu"))]);
    assert_eq!(profile(&project, "harmless.cu").1["advice"], json!([]));
    let (_, report) = profile(&project, "harmless.cu --model g80");
    assert_eq!(kernel(&report, "along_a_row_of_a_tile")["counters"]["shared_bank_conflicts"], 0);
    assert_eq!(kernel(&report, "one_atomic_for_each_block")["advice"], json!([]));
    assert_eq!(kernel(&profile(&project, "harmless.cu --model gtx480").1, "bytes")["advice"], json!([]));
    assert!(kernel(&report, "stencil")["advice"][0]["help"].as_str().unwrap().contains("halo"));
}

#[test]
fn advice_on_the_program_knows_what_it_already_does() {
    let source = r#"__global__ void step(float *data) { data[threadIdx.x] += 1; }
        int main() {
            float *host, *device;
            cudaStream_t stream;
            cudaGraph_t graph;
            cudaGraphExec_t executable;
            cudaMallocHost(&host, 128), cudaMalloc(&device, 128), cudaStreamCreate(&stream);
            cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
            for (int k = 0; k < 4; ++k) cudaMemcpyAsync(device + k, host + k, 4, cudaMemcpyHostToDevice, stream);
            step<<<1, 32, 0, stream>>>(device);
            cudaStreamEndCapture(stream, &graph), cudaGraphInstantiate(&executable, graph);
            for (int k = 0; k < 100; ++k) cudaGraphLaunch(executable, stream);
            return cudaDeviceSynchronize();
        }"#;
    let (_, report) = profile(&Project::new(&[("graph.cu", source)]), "graph.cu");
    let cures: Vec<_> = list(&report["advice"]).map(|advice| &advice["help"]).collect();
    assert_eq!(cures, ["gather small copies into a large one", "do more in each launch"]);
}

#[test]
fn an_expanded_instruction_counts_as_one() {
    let source = r#"#include <mma.h>
        using namespace nvcuda::wmma;
        __global__ void product(half *in, float *out) {
            fragment<matrix_a, 16, 16, 16, half, row_major> a;
            fragment<matrix_b, 16, 16, 16, half, col_major> b;
            fragment<accumulator, 16, 16, 16, float> sums;
            fill_fragment(sums, 0), load_matrix_sync(a, in, 16), load_matrix_sync(b, in + 256, 16);
            mma_sync(sums, a, b, sums);
            store_matrix_sync(out, sums, 16, mem_row_major);
        }
        __global__ void halves(half2 *data) { data[threadIdx.x] = __hfma2(data[32], data[33], data[34]); }
        __global__ void sine(float *data) { data[threadIdx.x] = __sinf(data[threadIdx.x]); }
        int main() {
            float *data;
            cudaMalloc(&data, 4096);
            product<<<1, 32>>>((half *)data, data + 512), halves<<<1, 32>>>((half2 *)data), sine<<<1, 32>>>(data);
        }"#;
    let (_, report) = profile(&Project::new(&[("units.cu", source)]), "units.cu");
    assert_eq!(kernel(&report, "product")["advice"], json!([]));
    let counters = |name| {
        ["single_flops", "tensor_flops", "special_instructions", "warp_instructions"]
            .map(|it| kernel(&report, name)["counters"][it].as_u64().unwrap())
    };
    assert_eq!(
        ["product", "halves", "sine"].map(counters),
        [[0, 2 * 16 * 16 * 16, 0, 0], [4 * 32, 0, 0, 0], [32, 0, 1, 0]]
    );
}

/// Each lane loads the sum until its own swap succeeds.
#[test]
fn a_float_atomic_in_shared_memory_is_a_loop() {
    let source = r#"__global__ void total(float *data) {
            __shared__ float sums[4];
            atomicAdd(sums + threadIdx.x % 4, data[threadIdx.x]);
        }
        int main() {
            float *data;
            cudaMalloc(&data, 128);
            total<<<1, 32>>>(data);
        }"#;
    let (_, report) = profile(&Project::new(&[("total.cu", source)]), "total.cu");
    assert_eq!(report["launches"][0]["counters"]["shared_load_requests"], 8);
}

#[test]
fn the_report_says_what_it_lacks() {
    let source = r#"#include <cstdlib>
        __global__ void fill(int *data) { data[threadIdx.x] = 1; }
        __global__ void fill(float *data) { data[threadIdx.x] = 2; }
        int main(int count, char **) {
            int *data;
            cudaMalloc(&data, 4096);
            for (int threads : {32, 1024, 1024}) fill<<<1, threads>>>(data);
            fill<<<1, 32>>>((float *)data);
            if (count == 2) abort();
            if (count == 3) fill<<<1, 32>>>((int *)nullptr);
            cudaDeviceSynchronize();
        }"#;
    let project = Project::new(&[("fill.cu", &format!("#include <initializer_list>\n{source}"))]);
    let (outcome, report) = profile(&project, "fill.cu --model g80 --registers fill=9,flil=9");
    let warnings: Vec<_> = list(&report["warnings"]).map(|it| it.as_str().unwrap()).collect();
    assert!(
        warnings[0].contains("kernel `fill` is launched with a block of [1024")
            && warnings[0].ends_with("(2 times)")
    );
    assert_eq!(warnings[1..], ["`--registers` names `flil`, but no such kernel ran"]);
    assert!(warnings.iter().all(|warning| outcome.stderr.contains(warning)));
    let labels: Vec<_> = list(&report["kernels"]).map(|kernel| &kernel["label"]).collect();
    assert_eq!(labels, ["fill at fill.cu:3", "fill at fill.cu:4"]);

    let (_, report) = profile(&project, "fill.cu -- wild pointer");
    assert_eq!(
        report["warnings"],
        json!(["a thread of `fill` faulted, so the profile stops there; `warploom check` finds the line"])
    );

    let (_, report) = profile(&project, "fill.cu -- abort");
    assert_eq!(report["exit_status"], 134);
    assert_eq!(
        report["warnings"],
        json!(["there is no profile: signal 6 ended the program before its exit"])
    );
}

#[test]
fn a_report_destroys_nothing() {
    let project = Project::new(&[("count.cu", crate::COUNT), ("input.txt", "kept"), ("host.C", "")]);
    for (arguments, why) in [
        ("profile --html count.cu count.cu", "which is an input"),
        ("check --json count.cu other.cu", "which is an input"),
        ("profile --json ./input.txt input.txt", "which is an input"),
        ("check --suppress input.txt --sarif input.txt count.cu", "also the file of `--suppress`"),
        ("profile --json both --html ./both count.cu", "also the file of `--html`"),
        ("profile --json host.C count.cu", "which is an input"),
        ("profile --json /dev/shm/both --html /dev/shm/both count.cu", "also the file of `--html`"),
        ("profile --json . count.cu", "which is a folder"),
    ] {
        let outcome = project.warploom(arguments).finish();
        assert!(outcome.stderr.contains(why) && outcome.stdout.is_empty(), "{arguments}: {}", outcome.stderr);
    }
    assert_eq!([project.read("count.cu"), project.read("input.txt")], [crate::COUNT, "kept"]);
    project.warploom("profile --json new/report.json count.cu").succeeds();
    assert!(project.read("new/report.json").contains("\"launches\": ["));
    assert!(project.warploom("profile --json - count.cu").succeeds().contains("\"launches\": ["));
}

#[test]
fn a_sample_is_scaled_up_and_says_so() {
    let project = Project::new(&[("wasteful.cu", WASTEFUL)]);
    let (outcome, report) = profile(&project, "wasteful.cu --sample 10");
    assert!(outcome.stderr.contains("20 of 640 blocks were watched"), "{}", outcome.stderr);
    assert_eq!(report["launches"][0]["sampled"], true);
    assert_eq!(report["launches"][0]["counters"]["global_load_sectors"], 320 * 8 * 4);
    assert!(project.warploom("profile wasteful.cu --sample 0").fails().contains("a count from 1"));
}

#[test]
fn the_timeline_follows_streams_and_events() {
    let source = r#"__global__ void work(float *data) { data[threadIdx.x] += 1; }
        int main() {
            float *host, *device;
            cudaStream_t a, b;
            cudaEvent_t copied;
            cudaMallocHost(&host, 1 << 20), cudaMalloc(&device, 2 << 20);
            cudaStreamCreate(&a), cudaStreamCreate(&b), cudaEventCreate(&copied);
            cudaMemcpyAsync(device + 32, host, 1 << 20, cudaMemcpyHostToDevice, a);
            cudaEventRecord(copied, a);
            work<<<1, 32, 0, b>>>(device);
            cudaStreamWaitEvent(b, copied);
            work<<<1, 32, 0, b>>>(device + 32);
            cudaDeviceSynchronize();
            return 7;
        }"#;
    let (outcome, report) = profile(&Project::new(&[("streams.cu", source)]), "streams.cu");
    let starts: Vec<_> =
        list(&report["timeline"]).map(|bar| (&bar["stream"], &bar["estimated_start"])).collect();
    let copied = &report["timeline"][0]["estimated_seconds"];
    assert_eq!(starts, [(&json!(1), &json!(0.0)), (&json!(2), &json!(0.0)), (&json!(2), copied)]);
    assert_eq!(outcome.status, Some(7));
}

#[test]
fn the_page_holds_source_only_as_data() {
    let source = format!("// </script><img src=x> /* data */\n{}", crate::COUNT);
    let project = Project::new(&[("count.cu", &source)]);
    project.warploom("profile --html page.html count.cu").succeeds();
    let page = project.read("page.html");
    let data = page.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
    assert_eq!(serde_json::from_str::<Value>(data).unwrap()["sources"][0]["text"], source);
    assert!(!page.contains("<img") && !page.contains("innerHTML") && !page.contains("https:"));
}

/// The counts that the tutorial shows must be those of the real report.
#[test]
fn the_tutorial_shows_real_output() {
    let project = Project::new(&[]);
    let outcome =
        project.warploom("profile --sample 64").arg(repository().join("docs/transpose.cu")).finish();
    let tutorial = fs::read_to_string(repository().join("docs/tutorial.md")).unwrap();
    let shown: Vec<_> = tutorial
        .split("```text\n")
        .skip(1)
        .flat_map(|rest| rest.split("```").next().unwrap().lines())
        .collect();
    let is_estimate = |line: &str| line.contains(['~', 'µ']);
    let stale: Vec<_> =
        shown.iter().filter(|&&line| !is_estimate(line) && !outcome.stderr.contains(line)).collect();
    assert!(shown.len() > 10 && stale.is_empty(), "{stale:#?}\n{}", outcome.stderr);
}
