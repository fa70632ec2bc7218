pub fn regenerate() -> anyhow::Result<()> {
    Ok(())
}
