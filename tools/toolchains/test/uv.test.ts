import { uv } from './projects/uv.ts';
import { testProject } from './support/suite.ts';

testProject(uv);
