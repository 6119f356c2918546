//! Inputs past a limit, and small ones that stand for something huge. The limits that take seconds
//! to reach are in `benches/limits.js`.

use crate::run::{folded, piped};

const DEEP: usize = 1_000_001;

#[test]
fn a_stack_that_is_too_deep_is_refused_where_it_goes_too_far() {
    let (dump, trace) = ("\"t\" #1\n java.lang.Thread.State: RUNNABLE\n", "TRACE 1:\n");
    for (start, frame, end, place) in [
        ("a 1\n", "a;", "a 1\n", "input:2: "),
        (dump, "at a.b()\n", "", "input:1000003: "),
        (trace, "a.b()\n", "", "input:1000002: "),
        ("@[\n", " a\n", "]: 1\n", "input:1000002: "),
        ("+0,jthread[t], jclass[[I], size[1]\n+1,a\n=2,0", ";1", "\n2\n", "input: "),
    ] {
        folded([start, &frame.repeat(DEEP), end].concat(), &[])
            .assert_fails(1, &format!("{place}a stack is more than 1 million frames deep"));
    }
}

#[test]
fn so_is_one_in_json_or_in_pprof() {
    let frames = "0,".repeat(DEEP);
    let speedscope = format!(
        r#"{{"shared":{{"frames":[{{"name":"a"}}]}},
        "profiles":[{{"type":"sampled","unit":"none","weights":[1],"samples":[[{frames}0]]}}]}}"#
    );
    folded(speedscope, &[]).assert_fails(1, "1 million frames deep");
    // A sample of 2^24 bytes.
    let pprof = [&b"\x12\x80\x80\x80\x08"[..], &vec![1; 1 << 24]].concat();
    folded(pprof, &["--format=pprof"]).assert_fails(1, "byte 0: a stack is more than");
}

#[test]
fn xml_cannot_nest_without_end() {
    folded(format!("<trace-query-result>{}", "<a>".repeat(6_000)), &[])
        .assert_fails(1, "nested more than 5000 deep");
}

#[test]
fn a_symbol_that_doubles_itself_stays_mangled() {
    let doublings = ('1'..='9').chain('A'..='Z').map(|part| format!("S0_IS{part}_S{part}_E"));
    let symbol = format!("_Z1fI1AIiE{}Evv", String::from_iter(doublings));
    let text = format!("app 1 1.000000: 1 cycles:\n\t1 {symbol} (/app)\n");
    assert_eq!(folded(text, &[]).clean_text(), format!("app;{symbol} 1\n"));
}

#[test]
fn a_package_of_very_many_levels_stays_small() {
    let name = format!("{}B.c_[j] 1\n", "a.".repeat(20_000));
    let exported = piped(name, &["--by=package", "--to=pprof"]).stdout;
    let unpacked =
        std::io::copy(&mut flate2::read::GzDecoder::new(&*exported), &mut std::io::sink());
    assert!((20_000..1_000_000).contains(&unpacked.unwrap()));
}
