// An object whose keys are the user's to choose, as rows.

import { Plus, X } from "lucide-react";
import { asFields, get } from "../json/value";
import { Button } from "../ui/Button";
import { freeName } from "../ui/format";
import { toast } from "../ui/Toasts";
import { type FieldProps, useForm } from "./context";
import { Frame } from "./Frame";
import { NameInput, TypedInput } from "./inputs";
import { resolve } from "./schema";

export function Pairs(field: FieldProps) {
  const { label, path, schema, isRequired } = field;
  const form = useForm();
  const pairs = asFields(get(form.value, ...path));
  const others = schema.additionalProperties;
  const valueSchema = resolve(typeof others === "object" ? others : {}, form.root);
  const rename = (from: string, to: string) => {
    if (pairs.has(to)) toast(`${label} already has "${to}"`, "failed");
    else form.edit(path, new Map([...pairs].map(([key, value]) => [key === from ? to : key, value])));
  };
  const remove = (key: string) =>
    form.edit(pairs.size === 1 && !isRequired ? path : [...path, key], undefined);
  const add = () => form.edit([...path, freeName("key", (key) => pairs.has(key))], "");

  return (
    <Frame {...field} actions={<Button icon={Plus} tone="quiet" label={`Add to ${label}`} onClick={add} />}>
      {(wiring) =>
        [...pairs.keys()].map((key, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a row keeps the focus while its key is renamed
          <div className="pair" key={index}>
            <NameInput
              name={key}
              rename={(to) => rename(key, to)}
              wiring={{ ...wiring, label: `${label}: name ${index + 1}`, isInvalid: false }}
            />
            <TypedInput
              path={[...path, key]}
              schema={valueSchema}
              blank=""
              wiring={{ ...wiring, label: `${label}: value ${index + 1}` }}
            />
            <Button icon={X} tone="quiet" label={`Remove ${key} from ${label}`} onClick={() => remove(key)} />
          </div>
        ))
      }
    </Frame>
  );
}
