//! The JVM's languages, and .NET.

use super::{Clues, Provenance, Words, paths};
use crate::model::Origin;
use crate::names::java;

/// The first one or two levels of a package.
static JAVA_PLATFORM: Words = Words::new(
    "java javax jdk sun com.sun dalvik libcore android com.android kotlin scala clojure groovy",
);
static JAVA_LIBRARIES: Words = Words::new(
    "akka androidx ch.qos com.amazonaws com.bumptech com.fasterxml com.google com.mongodb com.mysql
     com.squareup com.zaxxer dagger io.grpc io.ktor io.lettuce io.micrometer io.micronaut io.netty
     io.opentelemetry io.quarkus io.reactivex io.undertow io.vertx jakarta junit kotlinx okhttp3 okio
     org.apache org.eclipse org.glassfish org.gradle org.h2 org.hibernate org.jboss org.jetbrains
     org.junit org.mozilla org.openjdk org.postgresql org.slf4j org.springframework reactor retrofit2
     software.amazon",
);
static DOTNET_LIBRARIES: Words = Words::new(
    "AutoMapper Azure Dapper Google Grpc MediatR MongoDB Newtonsoft NLog Npgsql Polly Serilog
     StackExchange Xunit",
);

pub fn java(Clues { name, module, .. }: Clues) -> Provenance {
    let Some(package) = java::package(name, None) else {
        return match name {
            "Interpreter" => Provenance::native("runtime", Origin::Platform),
            _ => Provenance::managed("", Origin::Own),
        };
    };
    let package = if package.is_empty() { "(default package)".into() } else { package };
    let origin = match origin_of_package(&package) {
        Origin::Own if !module.is_empty() => paths::origin_of_module(module),
        origin => origin,
    };
    Provenance::managed(package, origin)
}

pub fn origin_of_package(package: &str) -> Origin {
    let ends = package.match_indices('.').map(|(at, _)| at).chain([package.len()]).take(2);
    let is_in = |list: &Words| ends.clone().any(|end| list.has(&package[..end]));
    match (is_in(&JAVA_PLATFORM), is_in(&JAVA_LIBRARIES)) {
        (true, _) => Origin::Platform,
        (_, true) => Origin::Dependency,
        _ => Origin::Own,
    }
}

/// dotnet-trace writes `Shop!Shop.Cart.Total(int32)`, and the runtime's perf map
/// `instance int32 [Shop] Shop.Cart::Total(int32)[OptimizedTier1]`.
pub fn dotnet(name: &str) -> Option<Provenance<'_>> {
    memchr::memchr2(b'!', b']', name.as_bytes())?;
    let (assembly, class) = dotnet_class(name)?;
    let outermost = class.split(['+', '`', '<', '[']).next().unwrap_or(class);
    let namespace = outermost.rsplit_once('.').map_or(assembly, |(namespace, _)| namespace);
    let origin = match namespace.split('.').next() {
        Some("System" | "Microsoft" | "Internal" | "Interop") => Origin::Platform,
        Some(first) if DOTNET_LIBRARIES.has(first) => Origin::Dependency,
        _ => Origin::Own,
    };
    Some(Provenance::managed(namespace, origin))
}

fn dotnet_class(name: &str) -> Option<(&str, &str)> {
    let is_assembly = |text: &str| {
        text.starts_with(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '.' | '_' | '-'))
    };
    if let Some((head, _)) = name.split_once("::") {
        let (before, class) = head.rsplit_once("] ").filter(|(_, class)| !class.contains(' '))?;
        return Some((before.rsplit_once('[')?.1, class))
            .filter(|(assembly, _)| is_assembly(assembly));
    }
    let (assembly, method) = name.split_once('!').filter(|(assembly, _)| is_assembly(assembly))?;
    let method = method.split('(').next().unwrap_or(method);
    Some((assembly, method.rsplit_once('.')?.0.trim_end_matches('.')))
}
