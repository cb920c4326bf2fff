namespace OpenIddictApp.Faults;

internal static class FaultCatalogue
{
    public static Dictionary<string, Action<WebApplicationBuilder>> All { get; } =
        new()
        {
            [StrongCertificates.Fault] = StrongCertificates.Add,
            [SigningCertificateLoader.Fault] = SigningCertificateLoader.Add,
            [VaultRsa.Fault] = VaultRsa.Add,
            [HardenedPasswords.Fault] = HardenedPasswords.Add,
            [BcryptApplicationManager.Fault] = BcryptApplicationManager.Add,
            [AuditTrail.Fault] = AuditTrail.Add,
            [PermissionResolver.Fault] = PermissionResolver.Add,
            [FraudClient.Fault] = FraudClient.Add,
            [FeatureFlags.Fault] = FeatureFlags.Add,
            [TenantCache.Fault] = TenantCache.Add,
            [ProductCatalogue.Fault] = ProductCatalogue.Add,
            [SanctionsScreening.Fault] = SanctionsScreening.Add,
            [LoyaltyClient.Failing] = LoyaltyClient.AddFailing,
            [LoyaltyClient.Occasional] = LoyaltyClient.AddOccasional,
            [SignInJournal.Fault] = SignInJournal.Add,
            [Bystanders.Metrics] = Bystanders.AddMetrics,
            [Bystanders.Threads] = Bystanders.AddThreads,
        };
}
