//! The call trees of VTune, Visual Studio and GHC.

use std::collections::BTreeMap;

use crate::corpus::{folder, ours_and_theirs};
use crate::run::folded;

#[test]
fn vtune_takes_any_separators() {
    for text in [
        "Function Stack,CPU Time:Self,Module\nmain,0.0,app\n \"at<a,b>\",1234.0154,app\n put,0.002,libc\n",
        "vtune: Using result path\r\n\"Function Stack\";\"Module\";\"CPU Time:Self\"\r\n\
         \"main\";\"app\";\"0\"\r\n\" at<a,b>\";\"app\";\"1.234,0154\"\r\n;;\r\n\" put\";\"libc\";\"0,002s\"",
        "function stack\tcpu time:self\tmodule\nmain\t0\tapp\n at<a,b>\t1234,0154\tapp\n put\t2e-03\tlibc\n",
    ] {
        assert_eq!(
            folded(text, &[]).clean_text(),
            "app`main;app`at<a,b> 1234015\napp`main;libc`put 2\n"
        );
        assert!(folded(text, &["--metric=cpu_time"]).clean_text().contains(" 1234015400000\n"));
    }
    folded("Function Stack,CPU Time:Self,Module\nmain,1,app\n put,0.0", &[])
        .assert_warns(":3: 1 unusable line: the file was cut short");
    folded("Function Stack,CPU Time:Total\nmain,1\n", &[]).assert_fails(1, "CPU Time:Self");
}

#[test]
fn a_row_that_makes_no_sense_is_counted() {
    let header = "Function Stack,CPU Time:Self\nmain,1\n";
    for (row, phrase) in
        [(" f,0,5", "a decimal comma"), (" \"f,1", "a closing quote"), (" f,x", "its seconds")]
    {
        let outcome = folded(format!("{header}{row}\n  g,2\n"), &[]);
        outcome.assert_warns("input:3: 2 unusable lines").assert_warns(phrase);
        assert_eq!(outcome.text(), "main 1000\nmain;[unknown];g 2000\n");
    }
}

#[test]
fn visual_studio_takes_any_thousands() {
    for (delimiter, number) in [
        (",", "\"8,735\""),
        (";", "8.735"),
        (";", "8\u{202F}735"),
        ("\t", "8'735"),
        (";", "8,735E+03"),
    ] {
        let text = "Level|Function Name|Inclusive Samples|Exclusive Samples|Module Name|\n\
                    0|app.exe|9|0||\n1|main|9|1|app.exe|\n2|\"at(a,b)\"|9|#|app.exe|\n";
        let outcome =
            folded(text.replace('|', delimiter).replace('#', number), &["--root=process"]);
        assert_eq!(outcome.clean_text(), "app.exe;main 1\napp.exe;main;at(a,b) 8735\n");
    }
}

/// The corpus's answer takes a callee's calls from its caller's, and of two rows with one stack it has
/// only the last. So the right one is worked out here: each row adds its calls to its stack.
#[test]
fn each_row_of_the_corpus_s_call_tree_counts() {
    let Some([ours, theirs]) = ours_and_theirs("vsprof", "call-tree.csv") else { return };
    let mut rows = csv::Reader::from_path(folder("vsprof").unwrap().join("call-tree.csv")).unwrap();
    let (mut path, mut right) = (Vec::new(), BTreeMap::<String, u64>::new());
    // The first row is the process.
    for row in rows.records().skip(1).map(Result::unwrap) {
        path.truncate(row[0].parse::<usize>().unwrap() - 1);
        path.push(row[1].to_owned());
        *right.entry(path.join(";")).or_default() +=
            row[2].replace(',', "").parse::<u64>().unwrap();
    }
    assert_eq!(ours, right);
    assert!(theirs.keys().all(|stack| ours.contains_key(stack)));
}

#[test]
fn ghc_has_a_metric_for_each_column() {
    let text = "\
COST CENTRE MODULE SRC %time %alloc
fib         Main   A.hs:3:1-9 99.0 1.0

COST CENTRE MODULE SRC                 no. entries %time %alloc %time %alloc ticks bytes
MAIN        MAIN   <built-in>           1       0   1.0    0.0  100.0  100.0     1     0
 CAF        Main   <no location info>   2       0   0.0    0.0   99.0  100.0     0     0
  fib       Main   A.hs:(3,1)-(4,9)     3     177  99.0  100.0   99.0  100.0    99  4096
";
    assert_eq!(folded(text, &[]).clean_text(), "MAIN.MAIN 10\nMAIN.MAIN;Main.CAF;Main.fib 990\n");
    for (metric, amount) in [("calls", 177), ("alloc_bytes", 4096), ("alloc_share", 1000)] {
        let expected = format!("MAIN.MAIN;Main.CAF;Main.fib {amount}\n");
        assert_eq!(folded(text, &["--metric", metric]).clean_text(), expected);
    }
    folded(&text[..text.len() - 20], &[]).assert_warns("input:7: 1 unusable line");
}

#[test]
fn the_callees_of_a_skipped_row_do_not_go_to_its_neighbour() {
    let outcome = folded("Function Stack,CPU Time:Self\nmain,0\n a,1\n b,-1\n  c,5\n", &[]);
    assert_eq!(outcome.text(), "main;[unknown];c 5000\nmain;a 1000\n");
}
