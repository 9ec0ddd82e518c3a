//! Findings as JSON, and as SARIF 2.1.0 for code review tools.

use serde_json::{Value, json};

use crate::{Finding, Kind, Place, Severity, shortened};

pub fn to_json(findings: &[Finding]) -> String {
    let place = |Place { file, line, column, label, callers }: &Place| {
        let mut place = json!({ "file": file, "line": line, "column": column, "label": label });
        if !callers.is_empty() {
            place["callers"] = json!(callers);
        }
        place
    };
    let finding = |Finding { kind, severity, message, locations, notes, help, count }: &Finding| {
        json!({
            "kind": kind.name(), "severity": severity.name(), "message": message, "notes": notes, "help": help,
            "count": count, "locations": locations.iter().map(place).collect::<Value>(),
        })
    };
    format!("{:#}\n", json!({ "findings": findings.iter().map(finding).collect::<Value>() }))
}

/// Reads what [`to_json`] wrote.
pub fn from_json(text: &str) -> Option<Vec<Finding>> {
    fn each<T>(list: &Value, read: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
        list.as_array()?.iter().map(read).collect()
    }
    let string = |value: &Value| value.as_str().map(str::to_owned);
    let place = |place: &Value| {
        Some(Place {
            file: string(&place["file"])?,
            line: place["line"].as_u64()? as u32,
            column: place["column"].as_u64()? as u32,
            label: string(&place["label"])?,
            callers: each(&place["callers"], |pair| Some((string(&pair[0])?, pair[1].as_u64()?)))
                .unwrap_or_default(),
        })
    };
    each(&serde_json::from_str::<Value>(text).ok()?["findings"], |finding| {
        Some(Finding {
            kind: Kind::named(finding["kind"].as_str()?)?,
            severity: if finding["severity"] == "error" { Severity::Error } else { Severity::Warning },
            message: string(&finding["message"])?,
            locations: each(&finding["locations"], place)?,
            notes: each(&finding["notes"], string)?,
            help: string(&finding["help"])?,
            count: finding["count"].as_u64()?,
        })
    })
}

pub fn to_sarif(findings: &[Finding]) -> String {
    let location = |(id, place): (usize, &Place)| {
        json!({
            "id": id,
            "message": { "text": place.label },
            "physicalLocation": {
                "artifactLocation": { "uri": uri(shortened(&place.file)) },
                "region": { "startLine": place.line, "startColumn": place.column.max(1) },
            },
        })
    };
    let result = |finding: &Finding| {
        let mut places = finding.locations.iter().enumerate().map(location);
        let text = [&finding.message].into_iter().chain(&finding.notes).chain([&finding.help]);
        json!({
            "ruleId": finding.kind.name(),
            "level": finding.severity.name(),
            "message": { "text": text.cloned().collect::<Vec<_>>().join("\n") },
            "occurrenceCount": finding.count,
            "locations": places.by_ref().take(1).collect::<Value>(),
            "relatedLocations": places.collect::<Value>(),
        })
    };
    let rules: Value = Kind::ALL.iter().map(|kind| json!({ "id": kind.name() })).collect();
    let run = json!({
        "tool": { "driver": { "name": "warploom", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "results": findings.iter().map(result).collect::<Value>(),
    });
    format!("{:#}\n", json!({ "version": "2.1.0", "runs": [run] }))
}

fn uri(path: &str) -> String {
    let escaped = path.bytes().map(|byte| match byte.is_ascii_alphanumeric() || b"/._-~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    });
    format!("{}{}", if path.starts_with('/') { "file://" } else { "" }, escaped.collect::<String>())
}
