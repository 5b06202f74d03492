import { ensureBuild } from './steps.mjs';

/**
 * Many tests run the built command.
 * @param {import('vitest/node').TestProject} project
 * @returns {void}
 */
export function setup(project) {
  build();
  project.onTestsRerun(build);
}

/** @returns {void} */
function build() {
  if (ensureBuild()) return;
  // Throwing would also stop the tests that need no build.
  console.error('dist/ is out of date, so this run fails whatever its tests do.');
  process.exitCode = 1;
}
