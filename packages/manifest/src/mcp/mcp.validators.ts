import { compile } from '@farero/base';
import { McpFileSchema, McpServerSchema } from './mcp.schema.ts';

export const validateMcpFile = compile(McpFileSchema);
export const validateMcpServer = compile(McpServerSchema);
