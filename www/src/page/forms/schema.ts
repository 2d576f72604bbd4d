/** As much of JSON Schema as the generated schemas use. */
export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  anyOf?: Schema[];
  oneOf?: Schema[];
  type?: string | string[];
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  prefixItems?: Schema[];
  minItems?: number;
  maxItems?: number;
}

/** A schema with its reference followed and `null` left out, since an empty field stands for that. */
export function resolved(schema: Schema, root: Schema): Schema {
  const { $ref, anyOf, oneOf, ...own } = schema;
  if ($ref) return resolved({ ...root.$defs?.[$ref.split("/").at(-1) ?? ""], ...own }, root);
  const choices = (anyOf ?? oneOf)?.filter(({ type }) => type !== "null");
  if (choices?.length === 1) return resolved({ ...choices[0], ...own }, root);
  if (choices?.every((choice) => "const" in choice || choice.enum)) {
    return { ...own, enum: choices.flatMap((choice) => choice.enum ?? [choice.const]) };
  }
  const types = [own.type].flat().filter((type) => type !== "null");
  return { ...own, type: types.length === 1 ? types[0] : undefined };
}

/** The first paragraph of a description, without its Markdown. */
export function hintOf({ description = "" }: Schema): string {
  return (description.split("\n\n")[0] ?? "").replaceAll("`", "").replaceAll("\n", " ");
}
