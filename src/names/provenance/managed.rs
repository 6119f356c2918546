//! The JVM's languages, .NET, Erlang and Elixir, and PHP.

use super::{Clues, Provenance, Words, paths};
use crate::model::Origin;
use crate::names::java;
use crate::names::qualified::{Language, Qualified};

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

static DOTNET_PLATFORM: Words = Words::new("System Microsoft Internal Interop");
static BEAM_PLATFORM: Words = Words::new(
    "Access Agent Application Code Collectable Date DateTime Enum Enumerable File GenServer IO Inspect
     Integer Kernel Keyword List Logger Map MapSet Path Process Range Regex Registry Stream String
     Supervisor Task URI application binary code crypto erlang erts_internal ets file gen gen_server
     gen_statem gen_tcp inet io io_lib lists logger maps prim_inet proc_lib re ssl string supervisor
     timer unicode",
);
static BEAM_LIBRARIES: Words = Words::new(
    "Absinthe Bandit DBConnection Ecto Finch Jason Mint Oban Phoenix Plug Postgrex ThousandIsland
     cowboy cowboy_http cowboy_stream_h ranch telemetry",
);
static PHP_LIBRARIES: Words = Words::new(
    "Carbon Composer Doctrine GuzzleHttp Illuminate Laminas Laravel League Monolog PHPUnit Psr Symfony
     Twig",
);

pub fn java(Clues { name, module, .. }: Clues) -> Provenance {
    let Some(package) = java::package(name, None) else {
        return match name {
            "Interpreter" => Provenance::native("runtime", Origin::Platform),
            _ => Provenance::managed("", Origin::Own),
        };
    };
    let package = if package.is_empty() { "(default package)".into() } else { package };
    let origin = origin_of_package(&package, module);
    Provenance::managed(package, origin)
}

pub fn origin_of_package(package: &str, module: &str) -> Origin {
    let ends = package.match_indices('.').map(|(at, _)| at).chain([package.len()]).take(2);
    let is_in = |list: &Words| ends.clone().any(|end| list.has(&package[..end]));
    match (is_in(&JAVA_PLATFORM), is_in(&JAVA_LIBRARIES)) {
        (true, _) => Origin::Platform,
        (_, true) => Origin::Dependency,
        _ if module.is_empty() => Origin::Own,
        _ => paths::origin_of_module(module),
    }
}

/// The provenance of a name whose punctuation tells its language.
pub fn qualified(name: &str) -> Option<Provenance<'_>> {
    let parts = Qualified::of(name)?;
    let (owner, separator) = (&name[parts.owner.clone()], parts.separator());
    let class = owner.split(['+', '`', '<', '[']).next().unwrap_or(owner);
    let namespace = class.rsplit_once(separator).map(|(namespace, _)| namespace);
    let first = class.split(separator).next().unwrap_or(class);
    let (package, is_platform, libraries) = match parts.language {
        Language::DotNet => {
            let package = namespace.unwrap_or_else(|| assembly(&name[..parts.owner.start]));
            let first = package.split('.').next().unwrap_or(package);
            (package, DOTNET_PLATFORM.has(first), &DOTNET_LIBRARIES)
        }
        Language::Beam => (first, BEAM_PLATFORM.has(first), &BEAM_LIBRARIES),
        // A function outside a class has only namespaces before it.
        Language::Php if name[parts.owner.end..].starts_with(separator) => {
            (class, false, &PHP_LIBRARIES)
        }
        Language::Php => (namespace.unwrap_or(class), false, &PHP_LIBRARIES),
    };
    let origin = match (is_platform, libraries.has(first)) {
        (true, _) => Origin::Platform,
        (_, true) => Origin::Dependency,
        _ => Origin::Own,
    };
    Some(Provenance::managed(package, origin))
}

/// `Shop` for `Shop!` and for `instance int32 [Shop] `.
fn assembly(start: &str) -> &str {
    start.trim_end_matches(['!', ']', ' ']).rsplit('[').next().unwrap_or(start)
}
