import { Button } from "@mantine/core";
import { IconChevronDown, IconChevronRight } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";

interface Props {
  label: string;
  inUse: boolean;
  hasError?: boolean;
  children: ReactNode;
}

/** The fields of a dialog that few need. They start unfolded if any is `inUse`, and unfold to show an error. */
export function Folded({ label, inUse, hasError, children }: Props) {
  const [open, setOpen] = useState(inUse);
  if (hasError && !open) setOpen(true);
  const Chevron = open ? IconChevronDown : IconChevronRight;
  return (
    <>
      <Button
        variant="transparent"
        px={0}
        w="fit-content"
        leftSection={<Chevron size={14} />}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        {label}
      </Button>
      {open && children}
    </>
  );
}
