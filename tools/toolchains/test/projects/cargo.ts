import path from 'node:path';
import { TOKEN } from '../support/person.ts';
import { archive, digest } from '../support/registry.ts';

/** conda-forge has no rustup. Like its proxies, this writes in RUSTUP_HOME and finds the toolchain there. */
const RUSTUP = `#!/bin/sh -e
mkdir -p "$RUSTUP_HOME/update-hashes" && touch "$RUSTUP_HOME/update-hashes"
toolchain=$(sed -n 's/^default_toolchain = "\\(.*\\)"/\\1/p' "$RUSTUP_HOME/settings.toml")
exec "$RUSTUP_HOME/toolchains/$toolchain/bin/\${0##*/}" "$@"
`;

const manifest = (name) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`;
const testOf = (name) => ({
  [`tests/uses_${name}.rs`]: `#[test]\nfn works() { println!("{}", ${name}::TEXT); }\n`,
});

export const cargo = {
  name: 'Cargo',
  installed: ['rust'],
  async setUp({ env, home, checkout, install, link, addToPath, write, sh, registry }) {
    await install('rust', 'rust');
    // As `rustup toolchain link` leaves it, in a RUSTUP_HOME that is outside HOME.
    link('../rustup/toolchains/stable', 'rust');
    write({ '../rustup/settings.toml': 'default_toolchain = "stable"\n', '.cargo/bin/rustup': RUSTUP });
    for (const name of ['cargo', 'rustc', 'rustdoc']) link(`.cargo/bin/${name}`, '.cargo/bin/rustup');
    addToPath('.cargo/bin');
    env.RUSTUP_HOME = path.join(home, '../rustup');

    registry.serve('/config.json', JSON.stringify({ dl: `${registry.url}/crates` }));
    for (const name of ['first', 'second']) {
      const crate = archive('tgz', {
        [`${name}-1.0.0/Cargo.toml`]: manifest(name),
        [`${name}-1.0.0/src/lib.rs`]: `pub const TEXT: &str = "${name} works";\n`,
      });
      const entry = { name, vers: '1.0.0', deps: [], features: {}, cksum: digest('sha256', crate) };
      registry.serve(`/${name.slice(0, 2)}/${name.slice(2, 4)}/${name}`, JSON.stringify(entry));
      registry.serve(`/crates/${name}/1.0.0/download`, crate);
    }
    write({
      '.cargo/config.toml': `[registries.own]\nindex = "sparse+${registry.url}/"\ntoken = "${TOKEN}"\n`,
      '.cargo/credentials.toml': `[registry]\ntoken = "${TOKEN}"\n`,
    });
    write(
      { 'Cargo.toml': manifest('project'), 'src/lib.rs': '', '.gitignore': 'target\n', ...testOf('first') },
      checkout,
    );
    await sh('cargo add first --registry own');
  },
  secondTest: testOf('second'),
  test: 'cargo test --tests -- --nocapture',
  reinstall: 'cargo clean --package first',
  edit: 'echo | tee -a ~/.cargo/registry/src/*/first-1.0.0/src/lib.rs',
  add: 'cargo add second --registry own',
};
