//! The SQL parser's frames are large, and WebAssembly's default stack of 1 MiB does not hold the nesting that Cutoff allows.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "wasm32") {
        println!("cargo::rustc-link-arg-cdylib=-zstack-size=16777216");
    }
}
