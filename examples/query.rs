//! Asks a profile where its time goes, and fails if some functions take more than their budget.
//!
//! `cargo run --example query -- golden/profilers/sort.pprof '^sort\.' 95`

use std::error::Error;

use flamesmith::Profile;

fn main() -> Result<(), Box<dyn Error>> {
    let [path, pattern, budget] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        return Err("usage: query PROFILE PATTERN PERCENT".into());
    };
    let summary = Profile::read(path)?.summary()?;
    println!("{}: {} {}", summary.metric(), summary.total().amount, summary.unit().name());

    println!("\nThe most self time:");
    for function in summary.functions().iter().take(5) {
        println!("{:6.2}%  {}", function.self_weight.share * 100.0, function.name);
    }
    println!("\nThe callers of {pattern}:");
    for caller in summary.callers(pattern)? {
        println!("{:6.2}%  {}", caller.weight.share * 100.0, caller.name);
    }

    let percent = summary.weight_of(pattern)?.share * 100.0;
    if percent > budget.parse()? {
        return Err(format!("{pattern} takes {percent:.2}%, which is over {budget}%").into());
    }
    Ok(())
}
