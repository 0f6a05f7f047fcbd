extends: cartpole.yaml
plant:
  type: equations
  params: {M: 1, m: 0.1, L: 0.5, f: 0.1, g: 9.81}
  initial: {phi: 0.2}
  equations: |
    a = (m*sin(phi)*(L*w^2 - 3/4*g*cos(phi)) - f*v + u)/(M + m*(1 - 3/4*cos(phi)^2))
    x' = v
    v' = a
    phi' = w
    w' = 3/(4*L)*(g*sin(phi) - a*cos(phi))
  outputs: [x]
