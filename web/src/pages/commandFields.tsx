// The inputs for a cron job's command, and for the input that the command's target takes.

import { useState } from "react";
import { useApi } from "../api/queries";
import { type FieldProps, FormContext, useForm } from "../form/context";
import { Fields, Strays } from "../form/Fields";
import { Frame } from "../form/Frame";
import { LineInput, TypedInput } from "../form/inputs";
import { resolve, type Schema } from "../form/schema";
import { asText, get } from "../json/value";
import { Choice } from "../ui/Button";

export function commandFields(field: FieldProps) {
  if (field.path.join() === "command") return <CommandField {...field} />;
  return field.path.join() === "input" ? <InputField {...field} /> : undefined;
}

/** The pipelines and functions that this server has. */
function useTargets() {
  const pipelines = useApi("GET /api/pipelines", { options: { limit: 1000 } }).data?.data ?? [];
  const functions = useApi("GET /api/catalog").data?.functions ?? [];
  return {
    pipelines: new Map(pipelines.map(({ name }) => [`pipeline://${name}`, name])),
    functions: new Map(functions.map(({ target, params }) => [`plugin://${target}`, params])),
  };
}

function CommandField(field: FieldProps) {
  const { pipelines, functions } = useTargets();
  const suggestions = [...pipelines.keys(), ...functions.keys()];
  return (
    <Frame {...field}>{(wiring) => <LineInput {...field} wiring={wiring} suggestions={suggestions} />}</Frame>
  );
}

/** Shows a form if the target's schema lists fields, and otherwise a JSON editor. */
function InputField(field: FieldProps) {
  const form = useForm();
  const [command, input] = [asText(get(form.value, "command")), get(form.value, "input")];
  const { pipelines, functions } = useTargets();
  const name = pipelines.get(command) ?? "";
  const pipeline = useApi("GET /api/pipelines/{name}", { path: { name } }, { enabled: !!name }).data;
  const root = (functions.get(command) ?? pipeline?.definition?.inputSchema ?? {}) as Schema;
  const schema = resolve(root, root);
  // The JSON editor stays once it has had the focus, so that a late schema does not interrupt typing.
  const [jsonFor, setJsonFor] = useState<string>();
  const hasForm =
    Object.keys(schema.properties ?? {}).length > 0 && (input === undefined || input instanceof Map);
  const isForm = hasForm && jsonFor !== command;
  const views = hasForm && (
    <Choice
      label="View"
      options={["Form", "JSON"]}
      chosen={isForm ? "Form" : "JSON"}
      onChoose={(view) => setJsonFor(view === "JSON" ? command : undefined)}
    />
  );
  return (
    <Frame {...field} actions={views}>
      {(wiring) =>
        isForm ? (
          <fieldset className="group" aria-label={field.label}>
            <FormContext value={{ ...form, root, lacksDefaults: !!name }}>
              <Fields schema={schema} path={field.path} />
              <Strays schema={schema} path={field.path} />
            </FormContext>
          </fieldset>
        ) : (
          // biome-ignore lint/a11y/noStaticElementInteractions: it only observes the focus of the editor inside
          <div onFocus={() => setJsonFor(command)}>
            <TypedInput {...field} wiring={wiring} />
          </div>
        )
      }
    </Frame>
  );
}
