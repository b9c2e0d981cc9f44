import { useClipboard } from "@mantine/hooks";
import { type Icon, IconCheck, IconCopy } from "@tabler/icons-react";
import { IconButton } from "./IconButton";

interface Props {
  label: string;
  text: string | (() => string);
  icon?: Icon;
}

export function CopyIcon({ label, text, icon = IconCopy }: Props) {
  const { copy, copied, error } = useClipboard();
  const outcome = error ? "The browser did not allow copying" : copied && "Copied";
  return (
    <IconButton
      label={label}
      tooltip={outcome || label}
      icon={copied ? IconCheck : icon}
      size={24}
      onClick={() => copy(typeof text === "string" ? text : text())}
    />
  );
}
