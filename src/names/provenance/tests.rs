use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Clues, Project};
use crate::model::FrameKind;
use crate::names::{kind_from_module, kind_from_source};

/// Each line is a name, a module, a file, and then the package and origin that they give.
#[track_caller]
fn assert_finds(table: &str) {
    let rows = Vec::from_iter(table.trim().lines().map(|line| {
        let [name, module, file, expected] = Vec::from_iter(line.split('|').map(str::trim))[..]
        else {
            panic!("{line}")
        };
        let kind = match kind_from_source(file, name) {
            kind if kind == FrameKind::Script || kind.is_java() || module.is_empty() => kind,
            _ => kind_from_module(module, name),
        };
        (Clues { name, kind, module, file }, expected)
    }));
    let project = Project::of(rows.iter().map(|(clues, _)| *clues));
    for (clues, expected) in rows {
        let found = project.provenance(clues);
        assert_eq!(
            format!("{} {}", found.package, found.origin.label()).trim(),
            expected,
            "{}",
            clues.name
        );
    }
}

#[test]
fn jvm_and_android() {
    assert_finds(
        "shop/cart/Cart.total        | | | shop.cart own
         java.util.List.size         | | | java.util platform
         kotlin.text.Regex.find      | | | kotlin.text platform
         io.netty.Channel.write      | | | io.netty dependency
         io.shop.Cart.total          | | | io.shop own
         Main.run                    | | | (default package) own
         Interpreter                 | | | runtime platform
         com.acme.Hal.read           | /system/framework/acme.jar | | com.acme platform
         art::Execute                | /apex/com.android.art/lib64/libart.so | | art platform
         draw                        | /data/app/shop/lib/arm64/libgame.so | | libgame own",
    );
}

#[test]
fn go() {
    assert_finds(
        "main.run                            | /app | /src/main.go | main own
         encoding/json.(*Decoder).Decode     | /app | encoding/json/stream.go | encoding/json platform
         orders/store.Load                   | /app | orders/store/store.go | orders/store own
         github.com/a/b.F[go.shape.[]x/y.Z]  | /app | /go/pkg/mod/github.com/a/b@v1.2.0/f.go | github.com/a/b dependency
         runtime.memmove                     | /app | runtime/memmove_amd64.s | runtime platform
         aeshashbody                         | /app | runtime/asm_amd64.s | runtime platform
         gopkg.in/yaml%2ev3.Marshal          | | | gopkg.in/yaml.v3 dependency
         net/http.(*conn).serve              | | | net/http platform
         inflate.part.0                      | | | own",
    );
}

#[test]
fn rust() {
    assert_finds(
        "app::run                              | /app | src/main.rs | app own
         app::log                              | /app | /rustc/1a2b/library/core/src/macros/mod.rs | app own
         <&app::Grid as core::fmt::Debug>::fmt | /app | | app own
         <[T] as core::fmt::Debug>::fmt        | /app | | core platform
         next<u8>                              | /app | /rustc/1a2b/library/core/src/iter.rs | core platform
         parse                                 | /app | /h/.cargo/registry/src/index-1/toml-edit-0.2.1/src/lib.rs | toml_edit dependency
         toml_edit::Table::get                 | /app | | toml_edit dependency",
    );
}

#[test]
fn c_and_cpp() {
    assert_finds(
        "main                    | /opt/app | /src/orders.c | orders.c own
         inflate                 | /opt/app | /src/third_party/zlib/inflate.c | zlib dependency
         Grid<geo::Cell>::at     | /opt/app | /src/grid.cc | grid.cc own
         geo::Grid::at           | /opt/app | /src/grid.cc | geo own
         std::vector<geo::X>::at | /opt/app | /usr/include/c++/12/vector | std platform
         malloc                  | /usr/lib/libc-2.31.so | ./malloc/malloc.c | libc platform
         deflate                 | /usr/lib/x86_64-linux-gnu/libz.so.1 | | libz dependency
         schedule                | [kernel.kallsyms] | | kernel kernel
         /usr/lib/libpng16.so.16 | | | libpng16 dependency
         _start                  | /opt/app | | libc platform
         libc.so.1`write         | | | libc platform
         memcpy                  | | | libc platform",
    );
    assert_finds(
        "main | /opt/app | /src/main.c | app own
         draw | /opt/libui.so | /src/ui.c | libui own",
    );
}

#[test]
fn scripts() {
    assert_finds(
        "f | | /srv/app/main.py | main.py own
         f | | /srv/app/shop/db/rows.py | shop.db own
         f | | /srv/app/.venv/lib/python3.12/site-packages/six.py | six dependency
         f | | /usr/lib/python3.11/re/_parser.py | re platform
         f | | C:\\Python312\\Lib\\ast.py | ast platform
         f | | <frozen importlib._bootstrap> | importlib platform
         f | | json/decoder.py | json platform
         f | | /srv/app/ui/cart.js | ui own
         f | | /srv/app/node_modules/a/node_modules/@b/c/d.js | @b/c dependency
         f | | node:internal/fs/utils | node:internal platform
         f | | /var/lib/gems/3.1.0/gems/rack-test-2.1.0/lib/a.rb | rack-test dependency
         f | | /usr/lib/ruby/3.1.0/json/common.rb | json platform",
    );
}

#[test]
fn dotnet() {
    assert_finds(
        "Shop!Shop.Orders.Cart..ctor(class System.String)              | | | Shop.Orders own
         System.Private.CoreLib.il!System.Text.StringBuilder.Append()  | | | System.Text platform
         instance void [Npgsql] Npgsql.Pool`1[A.B]::Get(int32)[Optimized] | /tmp/perf-7.map | | Npgsql dependency",
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn odd_names_and_paths_have_an_origin(
        texts in prop::collection::vec(r"(::|[-:;./\\!@ ()<>\[\]`é界La1]|node_modules|\.py|\.go|lib|main|library/|\.rs){0,9}", 4),
    ) {
        for kind in [FrameKind::Java, FrameKind::Native, FrameKind::Cpp, FrameKind::Script, FrameKind::OffCpu] {
            let clues = |file: usize| Clues { name: &texts[0], kind, module: &texts[1], file: &texts[file] };
            let package = Project::of([clues(2), clues(3)].into_iter()).provenance(clues(2)).package;
            prop_assert!(package.len() <= texts.concat().len() + "(default package)".len());
        }
        crate::names::Located::of(&texts[0]);
    }
}

#[test]
fn elixir_erlang_and_php() {
    assert_finds(
        r"$'Elixir.Shop.Cart':total/1             | /tmp/perf-1.map | | Shop own
         'Elixir.Enum':'-map/2-lists^map/1-1-'/2 | | | Enum platform
         lists:foldl/3                           | | | lists platform
         Ecto.Repo.all/2                         | | | Ecto dependency
         App\Shop\Cart::total                    | | | App\Shop own
         App\Shop\total                          | | | App\Shop own
         Symfony\Component\Kernel->handle        | | | Symfony\Component dependency
         php::array_map                          | | | php platform",
    );
}
