//! `warploom profile`, the models of GPUs, and `warploom devices`.

use std::fs;

use serde_json::{Value, json};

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

/// The expected values are the loads and stores of shared memory in nvcc's machine code, for each of two warps.
#[test]
fn shared_accesses_are_joined_as_the_assembler_joins_them() {
    let source = fs::read_to_string(repository().join("conformance/counters/shared_neighbours.cu")).unwrap();
    let (_, report) = profile(&Project::new(&[("case.cu", &source)]), "case.cu");
    for (name, expected) in [
        ("runs_of_2", [1, 1]),
        ("runs_of_3", [3, 3]),
        ("runs_of_4", [1, 1]),
        ("runs_of_6", [3, 3]),
        ("first_3_of_4", [1, 1]),
        ("last_3_of_4", [1, 1]),
        ("middle_2_of_4", [2, 1]),
        ("runs_of_bytes", [4, 4]),
        ("dynamic_pairs", [1, 1]),
        ("after_an_odd_array", [6, 2]),
    ] {
        let count = |counter| kernel(&report, name)["counters"][counter].as_u64().unwrap() / 2;
        assert_eq!(["shared_load_requests", "shared_store_requests"].map(count), expected, "{name}");
    }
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
    assert_eq!(kernel(&report, "tidy")["advice"], json!([]));
    assert_eq!(kernel(&report, "tiny_blocks")["occupancy"]["limited_by"], "blocks");

    let counters = |name, counters: [&str; 2]| {
        counters.map(|it| kernel(&report, name)["counters"][it].as_u64().unwrap())
    };
    let (threads, warps) = (320 * 256, 320 * 8);
    assert_eq!(counters("tidy", ["single_flops", "global_load_bytes"]), [2 * 2 * threads, 2 * 4 * threads]);
    assert_eq!(counters("table", ["constant_requests", "constant_addresses"]), [warps, 8 * warps]);
    assert_eq!(counters("columns", ["barriers", "shared_bank_conflicts"]), [warps, 31 * warps]);
    assert_eq!(counters("one_counter", ["global_atomic_requests", "global_atomic_sectors"]), [warps, warps]);
    assert_eq!(counters("fetches", ["texture_requests", "texture_fetches"]), [warps, threads]);
    assert_eq!(report["transfers"][0], json!({ "kind": "host_to_device", "count": 1, "bytes": 32 }));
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
