using System.Security.Cryptography;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Output;
using TokenSigningBench.Remote;

namespace TokenSigningBench.Ec2;

/// <summary>Rents an instance of each type, benchmarks them side by side, and gives them back.</summary>
internal sealed class Ec2Bench(
    Account account,
    Ec2Request request,
    HostRuns hosts,
    Terminal terminal,
    CancellationToken cancellation
)
{
    // Amazon Linux keeps /tmp in memory, of which a small instance has too little for the tool.
    private const string OnDisk = "/var/tmp";

    // Until its first boot is over, that takes some of the cores. On some images only root may ask.
    private const string WaitForBoot = "sudo -n cloud-init status --wait";
    private const int BootedWithWarnings = 2;

    private readonly string _run =
        $"tsb-{DateTime.UtcNow:yyyyMMdd-HHmmss}-{RandomNumberGenerator.GetHexString(6, lowercase: true)}";

    /// <param name="confirm">Called when the plan has been shown. It throws unless the user agrees.</param>
    public async Task RunAsync(Action confirm)
    {
        var survey = new Survey(account, request, cancellation);
        var vpc = await survey.FindVpcAsync();
        var offers = await FindOffersAsync(survey);
        await hosts.Bundles.CheckAsync([.. offers.Select(offer => offer.Platform)], cancellation);
        Announce(offers);
        confirm();

        // All that can fail on this machine does so before anything is billed.
        using var keys = new RunKeys();
        await keys.CreateAsync(hosts.SshConfig, cancellation);
        await hosts.Bundles.MakeAsync(cancellation);
        await RentAsync(offers, vpc, keys);
    }

    private async Task<List<Offer>> FindOffersAsync(Survey survey)
    {
        List<Offer> offers = [];
        foreach (var type in request.Types)
        {
            try
            {
                offers.Add(await survey.FindAsync(type));
            }
            catch (InputException error) when (error.InnerException is null)
            {
                hosts.Fail(type, error.Message);
            }
        }

        return offers.Count > 0
            ? offers
            : throw new InputException("No type of --ec2 can be started. Check their names, and --region.");
    }

    private void Announce(List<Offer> offers)
    {
        terminal.Note(
            $"This starts {Format.Count(offers.Count, "instance")} in {account.Region}, billed to your account:"
        );
        foreach (var offer in offers)
            terminal.Note($"  {offer.Type}: {Format.Count(offer.Cpus, "vCPU")}, {offer.Platform}, {offer.Image}");
        terminal.Note(
            $"ssh is open to {request.SshFrom?.ToString() ?? $"whoever {request.SecurityGroup} lets in"}. "
                + "Each is terminated when it is done, "
                + $"and shuts itself down after {Format.Whole(request.Lifetime.TotalMinutes)} minutes at the latest."
        );
        foreach (var offer in offers.Where(offer => offer.IsBurstable))
        {
            terminal.Warn(
                $"{offer.Type} is burstable: its timings depend on its CPU credits, and it may not sustain them."
            );
        }
    }

    private async Task RentAsync(List<Offer> offers, string? vpc, RunKeys keys)
    {
        terminal.Note($"If this is killed, run {request.Owner.CleanupCommand(account.Region)}");
        var sweeper = new Sweeper(account, request.Owner, terminal.Note);
        var fleet = new Fleet(account, request, keys, sweeper, _run);
        try
        {
            await fleet.PrepareAsync(vpc);
            await Task.WhenAll(
                offers.Select(offer => hosts.TryAsync(offer.Type, () => BenchAsync(offer, fleet, sweeper, keys)))
            );
        }
        finally
        {
            // Nothing is printed first, as that fails if the terminal has gone.
            await hosts.TryAsync("EC2", () => sweeper.SweepAsync(() => Inventory.TakeAsync(account, _run)));
        }
    }

    private async Task BenchAsync(Offer offer, Fleet fleet, Sweeper sweeper, RunKeys keys)
    {
        cancellation.ThrowIfCancellationRequested();
        var id = await fleet.LaunchAsync(offer);
        try
        {
            terminal.Note($"{offer.Type}: Started {id}");
            var ssh = await ReachAsync(id, fleet, keys);
            await hosts.BenchAsync(offer.Type, ssh, cancellation, OnDisk);
        }
        finally
        {
            // At once, as the others may take much longer. If this fails, the sweep tries again and says so.
            await sweeper.TryRemoveAsync(Resource.Instance(id));
        }
    }

    private async Task<Ssh> ReachAsync(string id, Fleet fleet, RunKeys keys)
    {
        using var patience = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
        patience.CancelAfter(request.Wait);
        var lastError = "";
        try
        {
            var address = await fleet.AddressAsync(id, patience.Token);
            var config = keys.Configure(address);

            // The user's configuration may name a user for every host, or mean the one that it names.
            Ssh[] ways = [new($"{RunKeys.User}@{address}", config), new(address, config)];
            ways = hosts.SshConfig is null ? ways[..1] : ways;
            for (var attempt = 0; ; attempt++)
            {
                try
                {
                    var ssh = ways[attempt % ways.Length];
                    if ((await ssh.RunAsync(WaitForBoot, patience.Token)).ExitCode is not (0 or BootedWithWarnings))
                        terminal.Warn($"cloud-init did not finish on {id}, so its shutdown timer may not be set.");
                    return ssh;
                }
                catch (MeasurementException error)
                {
                    lastError = error.Message;
                    await Account.PauseAsync(patience.Token);
                }
            }
        }
        catch (OperationCanceledException) when (!cancellation.IsCancellationRequested)
        {
            throw new MeasurementException(
                $"{id} did not answer within --ec2-wait {Format.Time(request.Wait.TotalMilliseconds)}, and is "
                    + $"terminated. Check that --ssh-from or the security group lets this machine in. {lastError}"
            );
        }
    }
}
