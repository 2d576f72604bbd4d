export type { Gate } from "#core";
