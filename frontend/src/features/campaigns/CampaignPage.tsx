import { Navigate, useNavigate, useParams } from "@tanstack/react-router";
import { FileText, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, http } from "@/api/client";
import type { CampaignDetail } from "@/api/schema";
import { useCan } from "@/api/session";
import { CreateTicketsDialog } from "@/features/tickets/CreateTicketsDialog";
import { TicketList } from "@/features/tickets/TicketList";
import { ImpliedFilters, useFilters } from "@/lib/filters";
import { formatDate } from "@/lib/format";
import { Button, ButtonLink, FormDialog, Loaded, Page, SelectFilter, Tabs } from "@/ui";
import { ByCause, ByCluster, ByTeam, UntestedComponents } from "./Breakdowns";
import { EditCampaignDialog } from "./CampaignDialog";
import { StatusBadge } from "./Progress";
import { Summary } from "./Summary";

export default function CampaignPage() {
  const { id } = useParams({ from: "/app/campaigns/$id" });
  const [{ wave, cursor: _, ...others }] = useFilters();
  const campaign = api.useQuery("get", "/api/v1/campaigns/{id}", {
    params: { path: { id }, query: { wave } },
  });
  // A wave that has been removed gives way to the whole campaign.
  return (
    <Loaded query={campaign} missing={wave && <Navigate to="." search={others} replace />}>
      {(data) => <Campaign campaign={data} />}
    </Loaded>
  );
}

function Campaign({ campaign }: { campaign: CampaignDetail }) {
  const [filters] = useFilters();
  const { id, name, target, waves, startedAt } = campaign;
  const wave = waves.find((wave) => wave.id === filters.wave);
  return (
    <Page
      title={name}
      status={<StatusBadge status={campaign.status} />}
      description={`To Kubernetes ${target}, since ${formatDate(startedAt)}`}
      parent={{ label: "Campaigns", to: "/campaigns" }}
      actions={
        <>
          {(waves.length > 1 || filters.wave) && (
            <SelectFilter
              name="wave"
              label="Wave"
              all="All waves"
              options={waves.map(({ id = "", name }) => ({ value: id, label: name }))}
            />
          )}
          <ButtonLink to="/campaigns/$id/report" params={{ id }} icon={FileText}>
            Status report
          </ButtonLink>
          {useCan("editor") && <EditorActions campaign={campaign} />}
        </>
      }
    >
      <Summary campaign={campaign} wave={wave} />
      <ImpliedFilters value={{ target, label: wave?.selector }}>
        <Tabs
          label="Progress by"
          tabs={[
            { id: "teams", label: "Teams", content: <ByTeam campaign={campaign} /> },
            { id: "causes", label: "Causes", content: <ByCause campaign={campaign} /> },
            { id: "clusters", label: "Clusters", content: <ByCluster campaign={campaign} /> },
            { id: "untested", label: "Untested", content: <UntestedComponents campaign={campaign} /> },
            { id: "tickets", label: "Tickets", content: <TicketList fixed={{ campaign: id }} /> },
          ]}
        />
      </ImpliedFilters>
    </Page>
  );
}

function EditorActions({ campaign }: { campaign: CampaignDetail }) {
  const navigate = useNavigate();
  const [{ wave }] = useFilters();
  const [isEditing, setEditing] = useState(false);
  const remove = async () => {
    await http.DELETE("/api/v1/campaigns/{id}", { params: { path: { id: campaign.id } } });
    await navigate({ to: "/campaigns" });
  };
  return (
    <>
      <CreateTicketsDialog what={campaign.name} selection={{ campaign: campaign.id, wave }} />
      <Button icon={Pencil} onPress={() => setEditing(true)}>
        Edit
      </Button>
      {isEditing && <EditCampaignDialog campaign={campaign} onClose={() => setEditing(false)} />}
      <FormDialog
        trigger={<Button icon={Trash2} aria-label="Delete the campaign" />}
        title={`Delete ${campaign.name}?`}
        description="Its burn-down is lost for good. Clusters, findings and waivers stay as they are, and its tickets go on following its clusters."
        submitLabel="Delete"
        danger
        onSubmit={remove}
      />
    </>
  );
}
