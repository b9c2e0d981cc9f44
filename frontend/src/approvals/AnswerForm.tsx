import { Button, Group, Stack, Textarea } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type Approval, answerApproval } from "../api/generated";
import { reread } from "../api/queryClient";
import { ApiError } from "../api/request";
import { type InputField, own } from "../graph/document";
import { DeclaredFields, initialValues } from "../ui/DeclaredFields";
import { ErrorAlert } from "../ui/ErrorAlert";
import { capitalize } from "../ui/format";
import { notifyError } from "../ui/notify";

const VERBS = { approved: "Approve", rejected: "Reject" };

const labelOf = (choice: string): string => own(VERBS, choice) ?? capitalize(choice);

export function AnswerForm({ approval }: { approval: Approval }) {
  const fields = approval.fields as InputField[];
  const [values, setValues] = useState(() => initialValues(fields));
  const [comment, setComment] = useState("");
  const answer = useMutation({
    mutationFn: (choice: string) => answerApproval(approval.id, { choice, fields: values, comment }),
    // Someone else was first, so this form is about to go.
    onError: (error) => error instanceof ApiError && error.status === 409 && notifyError(error),
    onSettled: () => reread("approvals"),
  });
  const refused = answer.error instanceof ApiError ? answer.error.fields : {};
  const errors = Object.fromEntries(fields.map(({ name }) => [name, refused[`fields.${name}`]]));
  return (
    <Stack gap="sm">
      <DeclaredFields fields={fields} values={values} errors={errors} onChange={setValues} />
      <Textarea
        label="Comment"
        autosize
        maxRows={8}
        value={comment}
        onChange={(event) => setComment(event.currentTarget.value)}
      />
      {!Object.values(errors).some(Boolean) && <ErrorAlert error={answer.error} />}
      <Group gap="xs">
        {approval.choices.map((choice, index) => (
          <Button
            key={choice}
            size="sm"
            variant={index ? "default" : "filled"}
            loading={answer.isPending && answer.variables === choice}
            disabled={answer.isPending}
            onClick={() => answer.mutate(choice)}
          >
            {labelOf(choice)}
          </Button>
        ))}
      </Group>
    </Stack>
  );
}
