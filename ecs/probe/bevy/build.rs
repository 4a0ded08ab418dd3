fn main() {
    println!("cargo::rerun-if-changed=../orrery_probe.c");
    println!("cargo::rerun-if-changed=../orrery_probe.h");
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family.contains("wasm")) {
        return;
    }
    // Its loops are the cost of a recording, so they are optimised in a debug build too.
    cc::Build::new().file("../orrery_probe.c").opt_level(3).compile("orrery_probe");
}
