using System.Text.Json;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Capacity.Load;

/// <summary>
/// The scripts and a k6-operator TestRun, for more load than one machine makes. The accounts are only referred to.
/// </summary>
public static class ClusterExport
{
    public const string TestRunFile = "testrun.yaml",
        ConfigFile = "config.json";

    // Where the operator mounts a script's ConfigMap.
    private const string Mount = "/test";

    /// <param name="authority">A private CA's certificates, in PEM.</param>
    public static void Write(string folder, LoadPlan plan, Provider? provider, Uri? prometheus, string? authority)
    {
        FolderLock.EnsureWritable(folder);
        List<string> mounted = [.. K6.Scripts, ConfigFile];
        if (authority is not null)
            mounted.Add(K6.AuthorityFile);
        if (
            mounted.Append(TestRunFile).Select(name => Path.Combine(folder, name)).FirstOrDefault(File.Exists) is
            { } existing
        )
        {
            throw new InputException($"{existing} exists, and may have been edited. Name another folder.");
        }

        K6.WriteScripts(folder);
        AtomicFile.Write(Path.Combine(folder, ConfigFile), plan.Config(provider));
        if (authority is not null)
            AtomicFile.Write(Path.Combine(folder, K6.AuthorityFile), authority);
        AtomicFile.Write(Path.Combine(folder, TestRunFile), TestRun(mounted, plan.Vus, prometheus));
    }

    // The operator refuses more runners than virtual users.
    private static string TestRun(List<string> mounted, int vus, Uri? prometheus) =>
        $$"""
            # kubectl create configmap tsb-load {{string.Join(' ', mounted.Select(name => $"--from-file={name}"))}}
            # kubectl create secret generic tsb-load-accounts --from-file=TSB_ACCOUNTS_0=accounts.json
            # accounts.json, under 128 KB: {"users":[{"name":"…","password":"…"}],"clients":[{"id":"…","secret":"…","redirectUri":"…"}]}
            # kubectl apply -f {{TestRunFile}}
            apiVersion: k6.io/v1alpha1
            kind: TestRun
            metadata:
              name: tsb-load
            spec:
              # The runners share the rate and the virtual users between them.
              parallelism: {{Math.Min(2, vus)}}
              script:
                configMap:
                  name: tsb-load
                  file: {{K6.MainScript}}
              arguments: --no-usage-report{{(prometheus is null ? "" : " --out experimental-prometheus-rw")}}
              runner:
                envFrom:
                  - secretRef:
                      name: tsb-load-accounts
                env:

            """
        + Variable("K6_PROMETHEUS_RW_TREND_STATS", "p(50),p(95),p(99)")
        + (prometheus is null ? "" : Variable("K6_PROMETHEUS_RW_SERVER_URL", prometheus.AbsoluteUri))
        + (mounted.Contains(K6.AuthorityFile) ? Variable("SSL_CERT_FILE", $"{Mount}/{K6.AuthorityFile}") : "");

    // A JSON string is a valid YAML one, so no value can break out of its place.
    private static string Variable(string name, string value) =>
        $"      - name: {name}\n        value: {JsonSerializer.Serialize(value)}\n";
}
