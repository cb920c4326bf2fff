using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Counting;

/// <summary>The step decides what a status means.</summary>
internal static class Outcomes
{
    // nginx's code for a client that has gone, which ASP.NET Core uses too.
    private const int ClientClosedRequest = 499;

    // Umbraco's answer to a right password, where a second factor is due.
    private const int SecondFactorRequired = 402;

    /// <summary>A token request is a password, a login's last step or a service's, where its grant is known.</summary>
    public static Step ByGrant(Step step, string? grant) =>
        (step.Kind, grant) switch
        {
            (not StepKind.Token, _)
            or (_, null or "authorization_code" or "urn:ietf:params:oauth:grant-type:device_code") => step,
            (_, "password") => step with { Kind = StepKind.Password },
            _ => step with { Kind = StepKind.ServiceToken },
        };

    public static Outcome Of(Step step, Request request)
    {
        if (request.Outcome is { } stated)
            return stated;
        var byStatus = ByStatus(step, request);
        // A service's wrong secret keeps no person out.
        if (byStatus == Outcome.Refused && !step.IsInLogin)
            return byStatus;

        var said = request
            .Messages.Where(message => message.Known?.Ends is not null)
            .MaxBy(message => message.Telling)
            ?.Known;
        return said?.Ends is { } ending && Overrules(said, byStatus, request.Status) ? ending : byStatus;
    }

    private static Outcome ByStatus(Step step, Request request) =>
        request.Status switch
        {
            null => Outcome.Succeeded,

            // A browser or a proxy writes 0 or -1 where there was no reply.
            < 100 or ClientClosedRequest => Outcome.Abandoned,
            200 when step.Success == SuccessReply.Redirect => Outcome.Refused,
            200 when step.Success == SuccessReply.Pages => Outcome.Continued,
            < 400 => Outcome.Succeeded,
            SecondFactorRequired when step.ChecksSecret => Outcome.Succeeded,
            400 or 401 or 403 or 429 when step.Kind == StepKind.Token && request.Grant is null => Outcome.Rejected,
            400 or 401 or 403 or 429 when step.Kind is StepKind.ServiceToken or StepKind.Service => Outcome.Refused,
            401 or 403 or 422 or 423 when step.ChecksSecret => Outcome.Refused,

            // To a form, a 400 means a lost cookie. To an API it may mean a wrong password.
            400 when step.ChecksSecret && step.Success is not (SuccessReply.Redirect or SuccessReply.Pages) =>
                Outcome.Refused,
            _ => Outcome.Failed,
        };

    private static bool Overrules(KnownMessage said, Outcome byStatus, int? status) =>
        byStatus switch
        {
            // Errors and lock-outs are redirects too. A wrong password in a request that redirects was right for
            // another store.
            Outcome.Succeeded => status is null
                || (status is >= 300 and < 400 && (said.Role != MessageRole.Routine || said.Ends != Outcome.Refused)),
            Outcome.Continued or Outcome.Refused => true,

            // A failure's reason does not tell whose request it was.
            Outcome.Rejected => said.Ends != Outcome.Failed,
            Outcome.Failed => said.Ends == Outcome.Continued && !Statuses.IsFault(status),
            _ => false,
        };
}
