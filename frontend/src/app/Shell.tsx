import { Modal, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { Navigate, Outlet, useLocation, useMatches, useNavigation } from "react-router";
import { withParams } from "../api/request";
import { sessionQuery } from "../api/session";
import { signedInAgain, useSignedOut } from "../api/signedOut";
import { ConfirmDialog } from "../ui/confirm";
import { Loading } from "../ui/Loading";
import { Pending } from "../ui/Pending";
import { Navigation } from "./Navigation";
import classes from "./Shell.module.css";

const SignInForm = lazy(async () => ({ default: (await import("../admin/SignInForm")).SignInForm }));

export function Shell() {
  const session = useQuery(sessionQuery);
  const { pathname, search } = useLocation();
  const isCanvas = useMatches().some((match) => match.handle === "canvas");
  const isLoading = useNavigation().state === "loading";

  if (!session.data) return <Pending query={session} m="xl" />;
  if (!session.data.user) return <Navigate to={withParams("/login", { next: pathname + search })} replace />;
  return (
    <div className={classes.shell}>
      <a href="#main" className={classes.skip}>
        Skip to the page
      </a>
      <Navigation slim={isCanvas} username={session.data.user.username} />
      <main id="main" className={classes.main} tabIndex={-1}>
        {isLoading && <div className={classes.progress} role="progressbar" aria-label="Opening the page" />}
        <Outlet />
      </main>
      <ConfirmDialog />
      <SignInAgain />
    </div>
  );
}

function SignInAgain() {
  const signedOut = useSignedOut((state) => state.gate !== null);
  return (
    <Modal opened={signedOut} onClose={() => {}} withCloseButton={false} title="Sign in again" zIndex={500}>
      <Text size="sm" c="dimmed" mb="sm">
        Your sign-in has expired. This page and your edits are kept.
      </Text>
      <Suspense fallback={<Loading />}>
        <SignInForm onSignedIn={signedInAgain} />
      </Suspense>
    </Modal>
  );
}
