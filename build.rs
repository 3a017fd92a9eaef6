//! These folders are embedded, and Cargo does not otherwise notice a new file in them.

fn main() {
    for folder in ["courses/starter", "exercises", "machines", "themes"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
