import { TOKEN } from '../support/person.ts';
import { archive } from '../support/registry.ts';

const testOf = (name) => ({
  [`${name}_test.go`]: `package project\nimport ("testing"; "example.test/${name}")\nfunc Test_${name}(t *testing.T) { t.Log(${name}.Text) }\n`,
});

/** Go unpacked in `~/sdk`, with a link in `~/.local/bin`. */
export const go = {
  name: 'Go',
  installed: ['sdk'],
  async setUp({ checkout, install, link, addToPath, write, sh, registry }) {
    await install('go/go', 'sdk/go');
    await install('go/build-cache', '.cache/go-build');
    link('.local/bin/go', 'sdk/go/bin/go');
    addToPath('.local/bin');
    for (const name of ['first', 'second']) {
      const module = `example.test/${name}`;
      const files = {
        [`${module}@v1.0.0/go.mod`]: `module ${module}\n`,
        [`${module}@v1.0.0/a.go`]: `package ${name}\nconst Text = "${name} works"\n`,
      };
      registry.serve(`/${module}/@v/list`, 'v1.0.0\n');
      registry.serve(`/${module}/@v/v1.0.0.info`, '{"Version":"v1.0.0"}');
      registry.serve(`/${module}/@v/v1.0.0.mod`, `module ${module}\n`);
      registry.serve(`/${module}/@v/v1.0.0.zip`, archive('zip', files));
    }
    // Go sends no login over plain HTTP, so its token is in `.netrc` alone.
    write({ '.netrc': `machine go.example.test login me password ${TOKEN}\n` });
    write(testOf('first'), checkout);
    await sh(
      `go telemetry off; go env -w GOPROXY=${registry.url} GOSUMDB=off; go mod init project; go get example.test/first`,
    );
  },
  secondTest: testOf('second'),
  test: 'go test -v -vet=off -count=1',
  reinstall: 'go mod verify',
  edit: 'cd ~/go/pkg/mod/example.test/first@v1.0.0; chmod u+w a.go; echo >> a.go; cd -',
  add: 'go get example.test/second',
};
