import { probeSandbox } from '@farero/sandbox';

const status = await probeSandbox();

/** Tests that need one are skipped without it, unless FARERO_TEST_REQUIRE_SANDBOX=1. */
export const hasSandbox: boolean = status.available || process.env.FARERO_TEST_REQUIRE_SANDBOX === '1';

if (!status.available) process.stderr.write(`There is no sandbox to test. ${status.reason} ${status.fix}\n`);
