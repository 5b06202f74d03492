/** The public registries that package managers use when nothing else is set. */
export const USUAL_REGISTRIES = [
  ...['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com', 'jsr.io', 'npm.jsr.io'],
  ...['pypi.org', 'files.pythonhosted.org'],
  ...['index.crates.io', 'static.crates.io'],
  ...['proxy.golang.org', 'sum.golang.org'],
  ...['repo.maven.apache.org', 'repo1.maven.org', 'plugins.gradle.org', 'plugins-artifacts.gradle.org'],
  ...['rubygems.org', 'index.rubygems.org', 'api.nuget.org', 'repo.packagist.org', 'repo.hex.pm', 'pub.dev'],
].map((host) => `${host}:443`);
