package infra

import (
	"errors"
	"regexp"
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	gateway "github.com/aws/aws-cdk-go/awscdk/v2/awsapigatewayv2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsevents"
	"github.com/aws/aws-cdk-go/awscdk/v2/awseventstargets"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/tributary-mdm/tributary/functions/handler/hosted"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine/athena"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// consoleFunctions are deployed only with a hosted console. They handle records, as workers do.
var consoleFunctions = []job.Function{hosted.ConsoleFunction, hosted.QueryFunction}

const (
	// A page asks for a few dozen files at once. The rate bounds what strangers can make the hub spend.
	requestsPerSecond = 50
	requestsAtOnce    = 200

	// accessLogFormat leaves out the path and the query, which can hold a person's key or name.
	accessLogFormat = `{"requestId":"$context.requestId","time":"$context.requestTime",` +
		`"ip":"$context.identity.sourceIp","method":"$context.httpMethod","status":"$context.status",` +
		`"milliseconds":"$context.responseLatency"}`
)

// ConsoleSettings put the console and its API on the internet, behind sign-in.
type ConsoleSettings struct {
	// Hosted switches it on. The configuration must have an access section.
	Hosted bool `yaml:"hosted"`
	// Domain is a name of your own for it, in place of API Gateway's.
	Domain string `yaml:"domain"`
	// Certificate is the ARN of the domain's certificate in ACM, in the hub's region.
	Certificate string `yaml:"certificate"`
}

var (
	domainName     = regexp.MustCompile(`^([a-z0-9-]+\.)+[a-z0-9-]+$`)
	certificateARN = regexp.MustCompile(`^arn:[a-z-]+:acm:[a-z0-9-]+:\d{12}:certificate/\S+$`)
)

func (s ConsoleSettings) check(cfg *config.Config) error {
	ownDomain := s.Domain != "" || s.Certificate != ""
	switch {
	case !s.Hosted && ownDomain:
		return errors.New("console.domain and console.certificate need console.hosted: true")
	case !s.Hosted:
		return nil
	case cfg.Access == nil:
		return errors.New("a hosted console needs sign-in: add an access section to " + config.MainFile)
	case cfg.Access.Credential != "" && cfg.Credentials[cfg.Access.Credential].Secret == "":
		return errors.New("access.credential is an environment variable, which a hosted console does not have: " +
			"give it secret")
	case ownDomain && !domainName.MatchString(s.Domain):
		return errors.New("console.domain must be a host name in lower case, such as mdm.example.org")
	case ownDomain && !certificateARN.MatchString(s.Certificate):
		return errors.New("console.certificate must be the ARN of the domain's certificate in ACM")
	}
	return nil
}

func (h *Hub) addConsole() {
	settings := h.props.Settings.Console
	if !settings.Hosted {
		return
	}
	for _, name := range consoleFunctions {
		h.functions[name] = h.function(name)
	}
	scope := constructs.NewConstruct(h.Construct, new("Gateway"))
	api := gateway.NewCfnApi(scope, new("Api"), &gateway.CfnApiProps{
		Name: &h.name, ProtocolType: new("HTTP"), DisableExecuteApiEndpoint: settings.Domain != "",
	})
	stage := h.routeToConsole(scope, api)
	address := api.AttrApiEndpoint()
	if settings.Domain != "" {
		h.addDomain(scope, api, stage)
		address = new("https://" + settings.Domain)
	}
	h.output("ConsoleURL", address)

	console := h.functions[hosted.ConsoleFunction]
	console.AddEnvironment(new(hosted.URLVariable), address, nil)
	console.AddEnvironment(new(hosted.NameVariable), &h.name, nil)
	console.AddEnvironment(new(hosted.QueryVariable), h.functions[hosted.QueryFunction].FunctionName(), nil)
	allowOrigin(h.Files, address, awss3.HttpMethods_GET, awss3.HttpMethods_PUT)
	allowOrigin(h.Data, address, awss3.HttpMethods_GET, awss3.HttpMethods_PUT)
	h.addQualitySchedule()
}

// addQualitySchedule gives the console's charts their history. Four a day leave room for those that meet a running job.
func (h *Hub) addQualitySchedule() {
	const hoursApart = 6
	ticket := awsevents.RuleTargetInput_FromObject(payload{"kind": string(hosted.NoteQuality)})
	delivery := &awseventstargets.LambdaFunctionProps{Event: ticket, DeadLetterQueue: h.deadLetters}
	awsevents.NewRule(h.Construct, new("NoteQuality"), &awsevents.RuleProps{
		Schedule: awsevents.Schedule_Rate(awscdk.Duration_Hours(jsii.Number(hoursApart))),
		Targets:  &[]awsevents.IRuleTarget{awseventstargets.NewLambdaFunction(h.functions[hosted.QueryFunction], delivery)},
	})
}

// routeToConsole sends every request to the console function, which alone decides who may do what.
func (h *Hub) routeToConsole(scope constructs.Construct, api gateway.CfnApi) gateway.CfnStage {
	console := h.functions[hosted.ConsoleFunction]
	integration := gateway.NewCfnIntegration(scope, new("Integration"), &gateway.CfnIntegrationProps{
		ApiId: api.Ref(), IntegrationType: new("AWS_PROXY"), IntegrationUri: console.FunctionArn(),
		PayloadFormatVersion: new("2.0"),
	})
	gateway.NewCfnRoute(scope, new("Route"), &gateway.CfnRouteProps{
		ApiId: api.Ref(), RouteKey: new("$default"), Target: new("integrations/" + *integration.Ref()),
	})
	console.AddPermission(new("Gateway"), &awslambda.Permission{
		Principal: awsiam.NewServicePrincipal(new("apigateway.amazonaws.com"), nil),
		SourceArn: new(h.arn("execute-api", *api.Ref()+"/*")),
	})
	logs := logGroup(scope, "/aws/vendedlogs/apigateway/"+h.name)
	return gateway.NewCfnStage(scope, new("Stage"), &gateway.CfnStageProps{
		ApiId: api.Ref(), StageName: new("$default"), AutoDeploy: true,
		AccessLogSettings: &gateway.CfnStage_AccessLogSettingsProperty{
			DestinationArn: logs.LogGroupArn(), Format: new(accessLogFormat),
		},
		DefaultRouteSettings: &gateway.CfnStage_RouteSettingsProperty{
			ThrottlingRateLimit: jsii.Number(requestsPerSecond), ThrottlingBurstLimit: jsii.Number(requestsAtOnce),
		},
	})
}

func (h *Hub) addDomain(scope constructs.Construct, api gateway.CfnApi, stage gateway.CfnStage) {
	settings := h.props.Settings.Console
	endpoint := &gateway.CfnDomainName_DomainNameConfigurationProperty{
		CertificateArn: &settings.Certificate, EndpointType: new("REGIONAL"), SecurityPolicy: new("TLS_1_2"),
	}
	domain := gateway.NewCfnDomainName(scope, new("Domain"), &gateway.CfnDomainNameProps{
		DomainName: &settings.Domain, DomainNameConfigurations: []any{endpoint},
	})
	gateway.NewCfnApiMapping(scope, new("Mapping"), &gateway.CfnApiMappingProps{
		ApiId: api.Ref(), DomainName: domain.Ref(), Stage: stage.Ref(),
	})
	// The domain's DNS record must point here.
	h.output("ConsoleDomainTarget", domain.AttrRegionalDomainName())
}

// allowOrigin lets the console's pages use presigned links to a bucket. It grants nothing by itself.
func allowOrigin(bucket awss3.Bucket, origin *string, methods ...awss3.HttpMethods) {
	bucket.AddCorsRule(&awss3.CorsRule{
		AllowedOrigins: &[]*string{origin}, AllowedMethods: &methods,
		AllowedHeaders: jsii.Strings("content-type", "if-none-match"),
	})
}

// consolePermissions lets it commit stewards' changes, but delete no record or file of the hub's, and run no SQL.
func (h *Hub) consolePermissions() statements {
	cfg := h.props.Config
	return slices.Concat(
		h.useState(deleteItem, checkItem), read(h.Data, everything),
		write(h.Data, master.Root, staging.Root), remove(h.Data, staging.Root),
		h.listFiles(), read(h.Files, inbound, outbound), write(h.Files, inbound),
		h.startExecutions(), h.stopExecutions(), h.readSchedules(), h.sendMail(),
		useCredentials(cfg.Credentials[cfg.Access.Credential]),
		allow([]string{"lambda:InvokeFunction"}, h.arn("lambda", "function:"+h.functionName(hosted.QueryFunction))),
	)
}

// queryPermissions are also those with which Athena reads. It writes records only to derive them again.
func (h *Hub) queryPermissions() statements {
	return slices.Concat(
		h.useState(deleteItem, checkItem), h.runQueries(), read(h.Data, everything), read(h.Files, matchLogs),
		write(h.Data, master.Root, staging.Root, athena.Scratch), remove(h.Data, staging.Root, athena.Scratch),
	)
}
