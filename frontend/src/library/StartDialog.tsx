import { Modal } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { startRun } from "../api/generated";
import { versionQuery } from "../api/playbooks";
import { RunDialog } from "../editor/trying/RunDialog";
import { ErrorAlert } from "../ui/ErrorAlert";
import { Loading } from "../ui/Loading";

interface Props {
  playbook: string;
  name: string;
  version: number;
  onClose(): void;
}

/** Asks for the input of a run of the published version, then opens the run. */
export function StartDialog({ playbook, name, version, onClose }: Props) {
  const navigate = useNavigate();
  const title = `Run “${name}”`;
  const { data, error } = useQuery(versionQuery(playbook, version));
  if (!data) {
    return (
      <Modal opened title={title} onClose={onClose}>
        {error ? <ErrorAlert error={error} /> : <Loading />}
      </Modal>
    );
  }
  const start = async (input: unknown) => navigate(`/runs/${(await startRun(playbook, { input })).id}`);
  return <RunDialog document={data} title={title} onRun={start} onClose={onClose} />;
}
